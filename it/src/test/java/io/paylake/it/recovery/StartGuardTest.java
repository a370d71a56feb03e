package io.paylake.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Facts;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StartGuardTest {
  @TempDir Path folder;

  private static void assertRefused(Cli.Result result, int status, String... words) {
    assertThat(result.status()).as("%s", result).isEqualTo(status);
    assertThat(result.err()).contains(words).doesNotContain("\tat ");
  }

  @Test
  void lostCheckpointsAreRefusedUntilRecoverWhichIsHarmlessWhenLeftOn() throws Exception {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    var trade = new Trade(pipeline).until("09:30");
    pipeline.ok("run", "--once");
    trade.until("10:20");
    pipeline.ok("run", "--once");
    new Disk(folder).loseCheckpoints();
    trade.until("10:40");

    assertRefused(pipeline.run("run", "--once"), 1, "would double rows", "--recover");
    assertThat(pipeline.ok("run", "--once", "--recover").err()).contains("Recovering");
    trade.until("11:10");
    assertThat(pipeline.ok("run", "--drain", "--recover").err()).doesNotContain("Recovering");

    trade.assertExact();
    assertThat(pipeline.lines("SELECT DISTINCT epoch FROM progress ORDER BY 1"))
        .containsExactly("1", "2");
    assertThat(pipeline.lines("SELECT min(event_time) = '2026-03-02 09:30:00Z' FROM late_records"))
        .as("what had closed by the commit before the last is not read again")
        .containsExactly("true");
  }

  @Test
  void aSavepointThatIsOlderOrForeignOrDamagedIsRefusedWithAWayOutThatWorks() throws Exception {
    var disk = new Disk(folder);
    var pipeline = Pipeline.onFiles(folder);
    // Every part of the state gets a file of its own, so that one can be lost.
    pipeline.set("flink", "{execution.checkpointing.data-inline-threshold: 0}");
    var trade = new Trade(pipeline).until("09:40");
    pipeline.ok("run", "--once");
    Path older = folder.resolve("older");
    Disk.copy(disk.saved().get(0), older);
    trade.until("10:20");
    pipeline.ok("run", "--once", "--from", older);

    assertRefused(pipeline.run("run", "--from", older), 1, "would be doubled", "without --from");
    assertRefused(pipeline.run("run", "--from", folder), 1, "cannot be read", "without --from");
    var other = Pipeline.onFiles(folder.resolve("other"));
    assertRefused(other.run("run", "--from", older), 1, "another warehouse");
    trade.until("10:40");
    pipeline.ok("run", "--once");

    for (Path saved : disk.saved()) {
      try (Stream<Path> files = Files.list(saved)) {
        Files.delete(files.filter(file -> !file.endsWith("_metadata")).findAny().orElseThrow());
      }
    }
    assertRefused(pipeline.run("run"), 1, "was passed over", "is missing", "--recover");
    pipeline.ok("run", "--drain", "--recover");
    trade.assertExact();
  }

  @Test
  void aSecondStreamIsRefusedHereOrElsewhereUntilTheFirstHasStopped() throws Exception {
    var pipeline = Pipeline.onKafka(folder, TestKafka.shared(), 1);
    var trade = new Trade(pipeline).until("10:20");
    // The heartbeat lasts two intervals and ten seconds, which a busy machine does not exceed.
    try (var first = pipeline.set("checkpoints.interval", "1s").start()) {
      trade.awaitRead();

      pipeline.set("orders.dimensions", "[region]");
      assertRefused(pipeline.run("run", "--once"), 1, "Another stream", "stop it first");
      pipeline
          .set("warehouse.path", "elsewhere")
          .set(
              "warehouse.catalog",
              "{type: jdbc, uri: '%s', jdbc.busy_timeout: 60000}"
                  .formatted(new Disk(folder).catalogUri()))
          .set("checkpoints.path", "warehouse/checkpoints");
      assertRefused(pipeline.run("run", "--once"), 1, "from another machine or folder");
      try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
        assertThat(warehouse.settings().orderDimensions()).isEmpty();
      }
      Pipeline.stop(first);
    }

    pipeline.set("orders.dimensions", "[]");
    trade.until("10:40").finishExactly();
  }

  @Test
  void settingsThatWouldMixMeaningsAreRefusedUntilChangedBack() {
    var pipeline = Pipeline.onFiles(folder).set("orders.dimensions", "[region]");
    pipeline.sendText(
        Input.ORDERS,
        0,
        "{\"order_id\":\"o\",\"region\":\"north\",\"order_time\":\"2026-03-02T10:00:00Z\"}");
    pipeline.ok("run", "--once");

    String[][] changes = {
      {"window", "15m", "10m"},
      {"clock-skew", "2m", "1m"},
      {"allowed-lateness", "1m", "30s"},
      {"dedupe-horizon", "2h", "24h"},
      {"paid-when", "fully-paid", "any-payment"},
      {"time-zone", "Asia/Shanghai", "UTC"},
      {"orders.dimensions", "[]", "[region]"},
      {"orders.dimensions", "[city, region]", "[region]"}
    };
    for (String[] change : changes) {
      var result = pipeline.set(change[0], change[1]).run("run", "--once");
      assertRefused(result, 2, change[0] + " is ", "paylake restate");
      pipeline.set(change[0], change[2]);
    }

    pipeline.send(Facts.payment("o", Facts.at("10:11"))).ok("run", "--drain", "--no-reconcile");
    assertThat(pipeline.lines("SELECT region, paid_in_time FROM orders"))
        .containsExactly("north,false");
  }

  @Test
  void checkpointsThatAreNotAlignedAndExactAreRefusedBeforeAnythingIsMade() {
    var pipeline = Pipeline.onFiles(folder);

    pipeline.set("flink", "{execution.checkpointing.unaligned.enabled: true}");

    assertRefused(pipeline.run("run"), 2, "unaligned", "Remove the setting");
    assertThat(folder.resolve("warehouse")).doesNotExist();
  }

  @Test
  void aWarehouseOfANewerFormatIsRefused() {
    var pipeline = Pipeline.onFiles(folder);
    try (Warehouse warehouse = Warehouse.openForWriting(pipeline.config())) {
      warehouse.seals().newCommit().set("paylake.format-version", "99").commit();
    }

    for (String command : new String[] {"run", "reconcile", "verify"}) {
      assertRefused(pipeline.run(command), 1, "format version 99", "Upgrade");
    }
  }
}
