package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.RejectRow;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dimension or a currency may have any number of values. */
@Tag("slow")
class ManyValuesTest {
  private static final int VALUES = 150_000;

  @TempDir Path folder;

  private static Order in(int region, String currency, long time) {
    return new Order(
        "o" + region, "u", 100, currency, Dimensions.of("r" + region), time, Version.EVENT);
  }

  @Test
  void everyOrderReachesTheMetricsTheReportAndTheFeed() throws Exception {
    var database = TestDatabase.postgres();
    var pipeline =
        Pipeline.onFiles(folder)
            .set("orders.dimensions", "[region]")
            .set("flink", "{parallelism.default: 1}");
    pipeline.set(
        "live.jdbc",
        "{url: '%s', properties: {user: %s, password: %s}}"
            .formatted(database.url(), database.user(), database.password()));
    pipeline.set("live.stale-after", "1d");
    long start = Times.minuteOf(System.currentTimeMillis()) - 2 * Times.HOUR;
    pipeline.send(0, IntStream.range(0, VALUES).mapToObj(i -> in(i, "EUR", start + i)).toList());
    pipeline.send(
        0,
        IntStream.range(0, 1_000).mapToObj(i -> payment("o" + i, start + Times.MINUTE)).toList());
    assertThat(pipeline.run("check").err()).contains("region has 10,000 values");

    pipeline.ok("run", "--drain");

    assertThat(pipeline.lines("SELECT count(*) FROM rejects")).containsExactly("0");
    assertThat(pipeline.lines("SELECT sum(orders), count(DISTINCT region) FROM order_metrics"))
        .containsExactly(VALUES + "," + VALUES);
    assertThat(pipeline.ok("report").out()).hasSizeLessThan(20_000).contains("150,000");
    try (var connection = database.connect();
        var statement = connection.createStatement();
        var rows = statement.executeQuery("SELECT count(*) FROM live_order_metrics WHERE final")) {
      rows.next();
      assertThat(rows.getInt(1)).isEqualTo(VALUES);
    }
  }

  @Test
  void rowsThatTheFormerLimitRejectedComeBack() {
    var pipeline =
        Pipeline.onFiles(folder)
            .set("orders.dimensions", "[region]")
            .set("orders.max-dimension-values", "1");
    pipeline.send(in(1, "EUR", at("10:00")), in(2, "USD", at("10:01")), payment("o1", at("10:02")));
    pipeline.sendText(Input.ORDERS, 0, Pipeline.json(in(4, "EUR", 0))).ok("run", "--drain");
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      // A row that was rejected for its time shows what the reader keeps beside a row.
      Reject model = warehouse.rejects().rows().get(0).reject();
      var raw = ByteBuffer.wrap(Pipeline.json(in(3, "GBP", at("10:02"))).getBytes(UTF_8));
      var reject =
          new Reject(
              Input.ORDERS,
              "too-many-values",
              "region",
              "Past the limit.",
              raw,
              model.context(),
              model.position(),
              null);
      warehouse
          .rejects()
          .newCommit()
          .append(
              warehouse.rejects().write(List.of(new RejectRow(reject, at("10:03"), null, null))));
    }

    pipeline.ok("reconcile", "--retry-rejects");

    assertThat(pipeline.lines("SELECT region, currency FROM order_metrics ORDER BY 1"))
        .containsExactly("r1,EUR", "r2,USD", "r3,GBP");
  }
}
