package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Input;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Public data sets, whose answers are known from elsewhere. */
@Tag("slow")
class PublicDataTest {
  private static final String ANSWER =
      """
      SELECT count(*), count(*) FILTER (paid_in_time),
        (SELECT count(*) FROM paid_after_deadline), (SELECT count(*) FROM payments),
        (SELECT count(*) FROM orphan_payments), (SELECT sum(paid_orders) FROM order_metrics)
      FROM orders""";
  private static final String TMALL = "28010,23381,706,24087,0,23381";

  @TempDir Path folder;

  @Test
  void unsortedTmallExportIsExactAfterADrain() {
    var pipeline =
        Pipeline.onFiles(folder)
            .setBoth("files", SharedData.file("tmall_order_report.csv").toString())
            .set("time-zone", "Asia/Shanghai")
            .set("orders.fields", "{id: 订单编号, amount: 总金额, time: 订单创建时间}")
            .set("orders.dimensions", "{province: 收货地址}")
            .set("payments.fields", "{order: 订单编号, amount: 总金额, time: 订单付款时间}");

    pipeline.ok("run", "--drain");

    assertThat(pipeline.lines(ANSWER)).containsExactly(TMALL);
  }

  @Test
  void tmallThroughKafkaInTimeOrderIsExactFromTheStreamAlone() throws IOException {
    List<String[]> rows =
        Files.readAllLines(SharedData.file("tmall_order_report.csv")).stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .toList();
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("time-zone", "Asia/Shanghai")
            .sendText(Input.ORDERS, 0, inTimeOrder(rows, 4, "order_time"))
            .sendText(Input.PAYMENTS, 0, inTimeOrder(rows, 5, "pay_time"));

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines(ANSWER)).containsExactly(TMALL);
    assertThat(pipeline.lines("FROM late_records")).isEmpty();
  }

  private static String[] inTimeOrder(List<String[]> rows, int column, String field) {
    return rows.stream()
        .filter(row -> !row[column].isEmpty())
        .sorted(Comparator.comparing(row -> row[column]))
        .map(
            row ->
                "{\"order_id\":%s,\"amount\":%s,\"%s\":\"%s\"}"
                    .formatted(row[0], row[1], field, row[column]))
        .toArray(String[]::new);
  }

  @Test
  void shopeeExportIsExactWithTheConfigurationThatInitWrites() {
    var shopee = new Example(folder.resolve("paylake.yaml"));
    Cli.ok(
        "init",
        SharedData.file("shopee_2024_09.csv"),
        "--time-zone",
        "Asia/Jakarta",
        "-o",
        shopee.file());

    Cli.ok("run", "--drain", "-c", shopee.file());

    assertThat(shopee.lines(ANSWER)).containsExactly("1123,1048,24,1072,0,1048");
    assertThat(shopee.lines("SELECT sum(amount)::BIGINT, sum(paid_amount)::BIGINT FROM orders"))
        .containsExactly("71193097,66903137");
  }

  @Test
  void courseSampleWithBothEventsInOneFile() {
    var pipeline =
        Pipeline.onFiles(folder)
            .setBoth("files", SharedData.file("OrderLog.csv").toString())
            .setBoth("columns", "[order_id, event, payment_id, time]")
            .setBoth("fields", "{time: time}")
            .set("orders.where", "{event: create}")
            .set("payments.where", "{event: pay}");

    pipeline.ok("run", "--drain");

    assertThat(pipeline.lines(ANSWER)).containsExactly("39,37,2,40,1,37");
  }
}
