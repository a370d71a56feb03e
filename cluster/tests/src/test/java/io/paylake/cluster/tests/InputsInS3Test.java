package io.paylake.cluster.tests;

import static io.paylake.common.Facts.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import io.paylake.it.PaylakeProcess;
import io.paylake.it.Pipeline;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Exports in a bucket, reached through the AWS SDK's environment variables. */
@Timeout(600)
class InputsInS3Test {
  private static final String HEADER = "order_id,amount,order_time\n";
  private static final String VERDICTS =
      "SELECT order_id || ':' || paid_in_time FROM orders ORDER BY 1";

  @TempDir Path folder;
  private ObjectStore store;
  private Pipeline pipeline;
  private PaylakeProcess paylake;

  @BeforeEach
  void upload() throws Exception {
    store = new ObjectStore();
    putOrder("orders/day 1/a.csv", "a", "10:00");
    putOrder("orders/_temporary/x.csv", "unfinished", "10:00");
    putOrder("orders-old/x.csv", "next-door", "10:00");
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write((HEADER + "b,5," + at("10:05") + "\nbad,5,soon\n").getBytes(UTF_8));
    }
    store.put("orders/day 1/b.csv.gz", packed.toByteArray());
    Path parquet = folder.resolve("payments.parquet");
    try (var duckDb = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT 'a' order_id, 5 amount, %s pay_time) TO '%s'"
              .formatted(at("10:01"), parquet));
    }
    store.put("payments/2026/1.parquet", Files.readAllBytes(parquet));
    store.put("payments/2026/notes.txt", new byte[1]);
    pipeline =
        Pipeline.onFiles(folder)
            .set("orders.files", "s3://lake/orders")
            .set("payments.files", "'s3://lake/payments/**/*.parquet'");
    paylake = new PaylakeProcess(pipeline, store.environment());
  }

  @AfterEach
  void stop() throws Exception {
    store.close();
  }

  private void putOrder(String name, String id, String time) {
    store.put(name, (HEADER + id + ",5," + at(time) + "\n").getBytes(UTF_8));
  }

  @Test
  void areDraftedCheckedLoadedAndRestated() throws Exception {
    assertThat(
            paylake
                .ok(
                    "init",
                    "-o",
                    "-",
                    "s3://lake/orders-old/x.csv",
                    "s3://lake/payments/2026/1.parquet")
                .out())
        .contains("s3://lake/orders-old/x.csv");
    assertThat(paylake.run("check").out()).contains("soon");

    store.fetched.clear();
    paylake.ok("load");
    assertThat(store.fetched).hasSize(3).doesNotHaveDuplicates();
    assertThat(pipeline.lines(VERDICTS)).containsExactly("a:true", "b:false");
    assertThat(pipeline.lines("SELECT source_partition FROM rejects"))
        .containsExactly("s3://lake/orders/day 1/b.csv.gz");

    pipeline.set("window", "30s");
    paylake.ok("restate", "--from", "2026-03-02");
    assertThat(pipeline.lines(VERDICTS)).containsExactly("a:false", "b:false");
    assertThat(paylake.run("load", "--orders", "s3://no-bucket/orders").err())
        .contains("s3://no-bucket/orders", "no such bucket");
    putOrder("orders//d.csv", "d", "10:00");
    assertThat(paylake.run("run", "--once").err()).contains("s3://lake/orders//d.csv", "Rename it");
  }

  @Test
  void areWatchedThroughAnOutage() throws Exception {
    pipeline.set("checkpoints.interval", "500ms").setBoth("watermark", "{idle-after: 1h}");
    paylake.ok("run", "--once");
    Process stream = paylake.start("run");

    store.refused.add("orders/day 2/c.csv");
    putOrder("orders/day 2/c.csv", "c", "10:08");
    Eventually.await(
        () ->
            assertThat(folder.resolve("process.err")).content().contains("The stream tries again"));
    store.refused.clear();

    pipeline.await("SELECT max(rows_read) FROM progress WHERE stream = 'orders'", "4");
    stream.destroy();
    assertThat(stream.waitFor()).isZero();
    paylake.ok("run", "--drain");
    assertThat(pipeline.lines(VERDICTS)).containsExactly("a:true", "b:false", "c:false");
  }
}
