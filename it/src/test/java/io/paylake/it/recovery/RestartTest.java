package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Version;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RestartTest {
  private static final String LATE = "SELECT stream, order_id FROM late_records ORDER BY ALL";

  @TempDir Path folder;

  @AfterEach
  void releaseBrake() {
    Brake.release();
  }

  @Test
  void recordsForASealedHourAreLateAfterACrash() throws Exception {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    var trade = new Trade(pipeline).until("10:00").send(order("o", at("10:00"))).until("11:20");
    try (var crashing = pipeline.start()) {
      pipeline.await("SELECT max(hour(hour)) FROM seals", "10");
      trade.awaitRead();
    }

    trade.send(order("o", at("10:00")), payment("o", at("10:05"))).finishExactly();

    assertThat(pipeline.lines(LATE)).containsExactly("orders,o", "payments,o");
    assertThat(pipeline.lines("SELECT hour(hour) FROM seals ORDER BY 1"))
        .containsExactly("9", "10", "11");
    assertThat(
            pipeline.lines(
                """
                FROM progress a JOIN progress b ON a.sequence < b.sequence
                WHERE a.join_watermark > coalesce(b.join_watermark, '-infinity')"""))
        .isEmpty();
  }

  @Test
  void rescalingUpAndDownChangesNoRow() throws Exception {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    var trade = new Trade(pipeline).until("09:50:15");
    pipeline.set("flink", "{parallelism.default: 2}").ok("run", "--once");
    trade.until("10:25:45");
    pipeline.set("flink", "{parallelism.default: 4}").ok("run", "--once");
    trade.until("11:05");
    pipeline.set("flink", "{parallelism.default: 1}").ok("run", "--drain", "--no-reconcile");

    trade.assertExact();
    assertThat(pipeline.lines(LATE)).isEmpty();
    assertThat(new Disk(folder).saved()).as("the last savepoint and the one before").hasSize(2);
  }

  @Test
  void aDrainSealsOnlyTheNewestHourAndWhatComesForItLaterIsLate() {
    var pipeline = Pipeline.onFiles(folder);
    var trade = new Trade(pipeline).until("10:30");
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertThat(pipeline.lines("SELECT max(hour(hour)) FROM seals")).containsExactly("10");

    trade.send(order("a", at("10:20")), order("b", at("10:45")), payment("b", at("10:46")));
    trade.finishExactly();

    assertThat(pipeline.lines(LATE)).containsExactly("orders,a", "orders,b", "payments,b");
    assertThat(pipeline.lines("SELECT max(hour(hour)) FROM seals")).containsExactly("10");
  }

  @Test
  void aDimensionAddedBetweenRunsIsNullForEarlierOrders() {
    var pipeline = Pipeline.onFiles(folder);
    pipeline.send(order("closed", at("09:00")), order("open", at("10:00")));
    pipeline.send(payment("closed", at("10:00"))).ok("run", "--once");

    var tagged =
        new Order("new", "u", 0, "EUR", Dimensions.of("north"), at("10:00:30"), Version.EVENT);
    pipeline.set("orders.dimensions", "[region]").send(tagged, payment("open", at("10:02")));
    assertThat(pipeline.ok("run", "--drain").err())
        .contains("The mapping has changed: orders.dimensions.region is region, but was not set");

    assertThat(
            pipeline.lines(
                "SELECT order_id, coalesce(region, '-'), paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("closed,-,false", "new,north,false", "open,-,true");
    assertThat(
            pipeline.lines(
                "SELECT coalesce(region, '-'), sum(orders) FROM order_metrics GROUP BY 1 ORDER BY 1"))
        .containsExactly("-,2", "north,1");
    pipeline.ok("verify");
  }

  @Test
  void everyRowIsCommittedWhenOneInputEndsSeveralCheckpointsEarly() {
    var pipeline = Pipeline.onFiles(folder).set("checkpoints.interval", "100ms");
    var trade = new Trade(pipeline);
    pipeline.set("orders.watermark", Brake.WATERMARK);
    trade.send(payment("o0", at("09:01")), payment("o4", at("09:03")));
    // A file for each order, so that checkpoints pass between them.
    Trade.between("09:00", "12:00").stream().filter(Order.class::isInstance).forEach(trade::send);
    Brake.apply(row -> Brake.pause(300));
    Warehouse.openForWriting(pipeline.config()).close();
    Path config = pipeline.configFile();

    var run =
        CompletableFuture.runAsync(() -> Cli.ok("run", "--drain", "--no-reconcile", "-c", config));
    pipeline.await(
        """
        SELECT count(*) >= 3 FROM progress p JOIN progress o USING (sequence)
        WHERE p.stream = 'payments' AND p.partitions[1].state = 'finished'
          AND o.stream = 'orders' AND o.partitions[1].state <> 'finished'""",
        "true");
    Brake.release();
    run.join();

    trade.assertExact();
  }

  @Test
  void aFileThatChangedIsReadAgain() throws Exception {
    var pipeline = Pipeline.onFiles(folder);
    var trade = new Trade(pipeline).until("10:20");
    pipeline.ok("run", "--once");

    List<Fact> added = List.of(order("old", at("09:10")), order("new", at("10:21")));
    Path file = folder.resolve("orders/0002.jsonl");
    Files.write(file, added.stream().map(Pipeline::json).toList(), StandardOpenOption.APPEND);

    trade.expect(added).finishExactly();
  }

  @Test
  void aFileHalfReadAtACrashGoesOnFromItsRow() throws Exception {
    int rows = 20_000;
    var pipeline = Pipeline.onFiles(folder).set("checkpoints.interval", "100ms");
    pipeline.set("orders.watermark", Brake.WATERMARK);
    pipeline.send(0, IntStream.range(0, rows).mapToObj(i -> order("o" + i, at("10:00"))).toList());
    // The reader lets a checkpoint in after a batch of rows, and never gets past the last row.
    Brake.apply(
        row -> {
          if (row == rows) {
            Brake.pause(5_000);
            throw new IllegalStateException("The last row is not to be read yet.");
          }
          Brake.pause(row % 4_000 == 1 ? 150 : 0);
        });
    try (var crashing = pipeline.start()) {
      pipeline.await("SELECT max(rows_read) > 0 FROM progress", "true");
    }
    Brake.release();

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines("SELECT count(*), count(DISTINCT order_id) FROM orders"))
        .containsExactly(rows + "," + rows);
    assertThat(pipeline.lines("SELECT max(rows_read), max(duplicates) FROM progress"))
        .containsExactly(rows + ",0");
    pipeline.ok("verify");
  }

  @Test
  void aMendedConfigurationGetsTheInputThatCouldNotBeUsed() {
    var pipeline = Pipeline.onFiles(folder).setBoth("where", "{currency: [USD]}");
    var trade = new Trade(pipeline).until("09:30");
    var wrong = pipeline.run("run", "--drain");
    assertThat(wrong.status()).isEqualTo(1);
    assertThat(wrong.err()).contains("filtered", "None of the input could be used");

    pipeline.setBoth("where", "{currency: [EUR]}");

    trade.finishExactly();
  }
}
