package io.paylake.it.repair;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.runtime.StreamRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changed rules are applied to the stored facts, and the stream goes on under them. */
@Tag("slow")
class RestateRulesTest {
  private static final String ORDERS = "FROM orders ORDER BY order_id";

  @TempDir Path folder;

  @Test
  void aNewWindowNeedsNoSourceAndTheHourInWhichItChangesIsSealedWhole() throws Exception {
    Pipeline pipeline = Pipeline.onFiles(folder);
    pipeline.send(
        order("sealed", at("09:10")),
        payment("sealed", at("09:25")),
        order("closed", at("10:20")),
        order("open", at("10:36")),
        payment("other", at("10:37")));
    pipeline.ok("run", "--once");
    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("closed,false", "sealed,false");
    PathUtils.cleanDirectory(folder.resolve("orders"));
    PathUtils.cleanDirectory(folder.resolve("payments"));

    pipeline.set("window", "20m");
    assertThat(pipeline.run("run", "--once").err()).contains("window is 20m", "paylake restate");
    assertThat(pipeline.ok("restate").out())
        .contains("recomputed from the stored facts")
        .containsPattern("0.00% +100.00%");
    pipeline.ok("verify");
    pipeline.send(
        payment("closed", at("10:39")),
        payment("open", at("10:55")),
        order("later", at("11:30")),
        payment("later", at("11:31")));
    pipeline.ok("run", "--once");

    assertThat(pipeline.lines("SELECT hour(hour), orders, paid_orders, state FROM pay_rate_hourly"))
        .containsExactly("9,1,1,sealed", "10,2,2,sealed");
    pipeline.ok("verify");
  }

  @Test
  void aDryRunChangesNothingAndAnUndoBringsBackTheRulesAndADroppedColumn() throws Exception {
    var shop = LocalShop.onKafka(folder, 2).trade(150);
    Pipeline pipeline = shop.pipeline;
    pipeline.ok("run", "--once");
    List<String> before = pipeline.lines(ORDERS);
    List<Path> files = dataFiles();

    shop.set("window", "5m").set("orders.dimensions", "[channel]");
    String preview = pipeline.ok("restate", "--dry-run").out();
    assertThat(dataFiles()).isEqualTo(files);
    Cli.Result done = pipeline.ok("restate");
    assertThat(done.out()).contains(preview.substring(0, preview.indexOf("A dry run")));
    assertThat(pipeline.lines("SELECT column_name FROM (DESCRIBE orders)"))
        .contains("channel")
        .doesNotContain("region");
    assertThat(pipeline.ok("reconcile", "--undo", LocalShop.runOf(done)).out())
        .contains("Now change", "window is 5m");

    assertThat(pipeline.lines(ORDERS)).isEqualTo(before);
    shop.set("window", "10m")
        .set("orders.dimensions", "[region, channel]")
        .trade(30)
        .assertEndsAsFresh();
  }

  @Test
  void aRunningStreamMustBeStoppedAndOneThatHasGoneOnEndsTheUndo() throws Exception {
    var shop = LocalShop.onKafka(folder, 3).trade(100);
    shop.pipeline.ok("run", "--once");
    try (StreamRun running = shop.startAndCommit()) {
      Cli.Result refused = shop.set("paid-when", "fully-paid").pipeline.run("restate");
      assertThat(refused.status()).isOne();
      assertThat(refused.err()).contains("The stream is running. Stop it first");
      Pipeline.stop(running);
    }
    String run = LocalShop.runOf(shop.pipeline.ok("restate"));
    shop.trade(20).pipeline.ok("run", "--once");

    assertThat(shop.pipeline.run("reconcile", "--undo", run).err())
        .contains("the stream has gone on", "paylake restate");
    shop.assertEndsAsFresh();
  }

  @Test
  void aNewWindowReadsVersionsAgainOrElseFlagsTheirHours() throws Exception {
    Pipeline pipeline = Pipeline.onFiles(folder).set("orders.fields", "{changed: at}");
    String row = "{\"order_id\":1,\"amount\":%d,\"order_time\":%d,\"at\":%d}";
    pipeline.sendText(
        Input.ORDERS,
        0,
        row.formatted(100, at("10:00"), at("10:00")),
        row.formatted(80, at("10:00"), at("10:15")));
    pipeline.send(payment("1", at("10:01"))).ok("load");
    String figures =
        "SELECT amount::INT, estimated FROM pay_rate_hourly UNION ALL SELECT amount::INT, estimated FROM pay_rate_daily";

    assertThat(pipeline.set("window", "20m").ok("restate").out())
        .contains("The orders are read again");
    assertThat(pipeline.lines(figures)).containsExactly("80,false", "80,false");

    Files.move(folder.resolve("orders"), folder.resolve("archive"));
    assertThat(pipeline.set("window", "10m").ok("restate").out()).contains("flagged estimated");
    assertThat(pipeline.lines(figures)).containsExactly("80,true", "80,true");
    pipeline.ok("verify");

    pipeline.ok("restate", "--orders", folder.resolve("archive"));
    assertThat(pipeline.lines(figures)).containsExactly("100,false", "100,false");
    pipeline.ok("verify");
  }

  @Test
  void aDimensionThatComesBackIsReadAgain() {
    var shop = LocalShop.onFiles(folder, 4).trade(40);
    shop.pipeline.ok("run", "--once");
    shop.set("orders.dimensions", "[channel]").pipeline.ok("restate");

    shop.set("orders.dimensions", "[channel, region]").pipeline.ok("restate", "--dry-run");
    assertThat(shop.pipeline.ok("restate").out())
        .contains("orders.dimensions.region is region, but was not set");
    shop.assertEndsAsFresh();
  }

  @Test
  void aShorterHorizonMakesOrdersOfConflicts() {
    Pipeline pipeline =
        Pipeline.onFiles(folder)
            .send(order("7", at("09:00")), payment("7", at("09:01")), order("7", at("15:00")));
    pipeline.ok("load");

    pipeline.set("dedupe-horizon", "2h").ok("restate");

    assertThat(pipeline.lines("SELECT hour(order_time), paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("9,true", "15,false");
    assertThat(pipeline.lines("FROM rejects")).isEmpty();
    pipeline.ok("verify");
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse/paylake"))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
