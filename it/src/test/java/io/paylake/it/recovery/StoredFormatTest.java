package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.it.ChangeMessages;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A stored warehouse and savepoint must still open, and finish exactly. They hold a sealed and
 * reconciled hour, pending late records, a reject and open orders. The fixture stands for what
 * users have on disk, so it is never made anew: a new format gets a further one.
 */
class StoredFormatTest {
  private static final Path FIXTURES = Path.of("src/test/resources/stored");
  private static final String STOPPED_AT = "10:45";
  private static final Fact[] LATE = {order("late", at("09:20")), payment("o8", at("09:06"))};

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"format-1.zip", "format-2.zip", "format-3.zip", "format-4.zip"})
  void aStoredWarehouseAndSavepointOpenAndFinishExactly(String fixture) throws Exception {

    if (fixture.equals(System.getProperty("newFixture"))) {
      make(FIXTURES.resolve(fixture), folder.resolve("made"));
    }
    Pipeline pipeline = unpack(fixture);
    var trade = new Trade(pipeline).sentUntil(STOPPED_AT).expect(List.of(LATE));
    assertThat(pipeline.lines("SELECT hour(hour) FROM seals")).containsExactly("9");
    assertThat(pipeline.lines("SELECT outcome FROM orders WHERE order_id = 'o2'"))
        .containsExactly("paid");
    assertThat(pipeline.lines("FROM failed_payments")).isEmpty();
    assertThat(pipeline.lines("FROM late_records WHERE applied_by IS NULL")).hasSize(2);
    assertThat(pipeline.lines("SELECT arg_max(open, sequence) > 0 FROM progress GROUP BY stream"))
        .containsExactly("true", "true");

    trade.until("11:20");
    // The topics are new ones, whose names may be those in the savepoint.
    pipeline.ok("run", "--drain", "--accept-gap");

    trade.assertExact();
    assertThat(pipeline.lines("SELECT DISTINCT epoch FROM progress")).containsExactly("1");
    assertThat(
            pipeline.lines(
                "SELECT DISTINCT outcome FROM orders WHERE order_id IN ('o0', 'o2') ORDER BY 1"))
        .containsExactly(
            fixture.equals("format-4.zip")
                ? new String[] {"not-attempted", "paid"}
                : new String[] {"paid", ""});
  }

  /**
   * The first release stored this from a change log. Order 1's payment was touched 30 hours later,
   * and stored again. Order 3, of 80, and its payment of 70 are still open.
   */
  @Test
  void aPaymentThatFormatOneDoubledIsFoundAndRemovedAndItsOpenOrdersTakeUpdates() throws Exception {
    Pipeline pipeline = unpack("format-1-change-log.zip").setBoth("format", "debezium-json");
    long third = at("10:00") + 33 * Times.HOUR;

    Cli.Result doubled = pipeline.run("verify");
    assertThat(doubled.status()).isOne();
    assertThat(doubled.out()).containsPattern("FAILED +reconciled payments hold no repeats");
    pipeline.ok("reconcile", "--from", "2026-03-02");
    assertThat(pipeline.lines("SELECT payment_id, strftime(pay_time, '%d %H:%M') FROM payments"))
        .containsExactly("a,02 10:01");
    pipeline.ok("verify");

    pipeline.sendText(
        Input.ORDERS,
        0,
        ChangeMessages.change(
            "u", "'order_id':3,'amount':70,'order_time':" + third, third + 5_000));
    pipeline.ok("run", "--drain", "--accept-gap");
    assertThat(pipeline.lines("SELECT amount, paid_amount FROM orders WHERE order_id = '3'"))
        .containsExactly("70.0000,70.0000");
    assertThat(pipeline.lines("FROM rejects")).isEmpty();
    pipeline.ok("verify");
  }

  private Pipeline unpack(String fixture) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(FIXTURES.resolve(fixture))) {
      copy(zip.getPath("/"), folder.resolve("warehouse"));
    }
    return pipelineIn(folder);
  }

  /** RocksDB's files, and state kept inside _metadata, would name the machine and its folders. */
  private static Pipeline pipelineIn(Path folder) throws IOException {
    Path warehouse = Files.createDirectories(folder.resolve("warehouse"));
    return Pipeline.onKafka(folder, TestKafka.shared(), 1)
        .set(
            "flink",
            "{parallelism.default: 2, state.backend.type: hashmap,"
                + " execution.checkpointing.data-inline-threshold: 0}")
        .set(
            "warehouse.catalog",
            "{type: jdbc, uri: '%s', jdbc.busy_timeout: 60000, warehouse: '%s', io-impl: %s, folder: '%s'}"
                .formatted(
                    new Disk(folder).catalogUri(),
                    MovableFileIO.ROOT,
                    MovableFileIO.class.getName(),
                    warehouse));
  }

  private void make(Path fixture, Path home) throws IOException {
    assertThat(fixture).as("a fixture is never made anew").doesNotExist();
    Pipeline pipeline = pipelineIn(home);
    var trade = new Trade(pipeline).until("10:30");
    pipeline.sendText(Input.ORDERS, 0, "not JSON").ok("run", "--once");
    pipeline.ok("reconcile");
    trade.send(LATE).until(STOPPED_AT);
    pipeline.ok("run", "--once");

    try (FileSystem zip = FileSystems.newFileSystem(fixture, Map.of("create", "true"))) {
      copy(home.resolve("warehouse"), zip.getPath("/"));
    }
  }

  private void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = from.relativize(file).toString();
        if (!name.startsWith("logs") && !name.endsWith(".lock") && !isSuperseded(file)) {
          assertThat(Files.readString(file, ISO_8859_1)).as(name).doesNotContain(folder.toString());
          Files.createDirectories(to.resolve(name).getParent());
          Files.copy(file, to.resolve(name));
        }
      }
    }
  }

  /** A table needs only its newest metadata, and in older ones a lease names its host. */
  private static boolean isSuperseded(Path file) throws IOException {
    String suffix = ".metadata.json";
    try (Stream<Path> siblings = Files.list(file.getParent())) {
      return file.toString().endsWith(suffix)
          && siblings.anyMatch(
              other -> other.toString().endsWith(suffix) && other.compareTo(file) > 0);
    }
  }
}
