package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Facts;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.warehouse.table.Correction.Changes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadTest {
  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void create() {
    lake =
        new Lake(
            Lake.config(folder, "orders: {files: orders.csv}\npayments: {files: payments.csv}"));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void loadingTwiceDoublesNothing() throws IOException {
    orders(row("b", at("10:20")), row("a", at("10:00")), "c,user-c,100,EUR,yesterday");
    payments(paid("a", at("10:05")));

    load(lake.config);
    ReconcileReport again = load(lake.config);

    assertThat(lake.orders()).hasSize(2);
    assertThat(lake.paidOrders()).containsExactly("a");
    assertThat(lake.rejects()).hasSize(1);
    assertThat(again.total(Input.ORDERS, Changes::duplicates)).isEqualTo(2);
    assertThat(lake.warehouse.frontier().read()).isEqualTo(at("11:00"));
  }

  @Test
  void besideAStreamRowsInUnsealedTimeWait() throws IOException {
    lake.store(order("a", at("09:00"))).seal(at("10:00"));
    orders(row("a", at("09:00")), row("b", at("09:30")), row("open", at("10:25")));
    payments(paid("open", at("10:30")));

    assertThat(load(lake.config).pending()).isEqualTo(2);
    assertThat(lake.warehouse.frontier().read()).isEqualTo(at("10:00"));

    lake.store(order("open", at("10:25")), payment("open", at("10:30"))).seal(at("11:00"));
    lake.reconcile();
    assertThat(lake.orders()).map(row -> row.order().orderId()).containsOnly("a", "b", "open");
    assertThat(lake.orders()).hasSize(3);
    assertThat(lake.payments()).hasSize(1);
  }

  @Test
  void twoSparseYearsMakeOneFileADayWithOrdersAndOneSealForEachGap() throws IOException {
    List<String> rows = new ArrayList<>();
    for (int number = 0; number < 73 * 4; number++) {
      long day = at("00:00") - number / 4 * 10 * Times.DAY;
      rows.add(row("o" + number, day + number % 4 * 5 * Times.HOUR));
    }
    Collections.shuffle(rows, new Random(1));
    orders(rows.toArray(String[]::new));
    payments();

    load(lake.config);

    assertThat(lake.orderFiles()).hasSize(73);
    assertThat(lake.warehouse.seals().refresh().files(Expressions.alwaysTrue()))
        .singleElement()
        .matches(file -> file.recordCount() == 73 * 16 + 72);
  }

  @Test
  void changedMappingIsRefusedUntilTheLoadIsUndone() throws IOException {
    orders("a,user-a,100,EUR,2026-03-02 10:00:00");
    payments();
    String run = load(lake.config).runId();
    Config berlin = ordersWith("time-zone: Europe/Berlin");

    assertThatThrownBy(() -> load(berlin))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("orders.time-zone", "paylake restate");
    lake.reconciler().undo(run);
    load(berlin);

    assertThat(lake.orders()).map(row -> row.order().time()).containsExactly(at("09:00"));
    assertThat(lake.rejects()).isEmpty();
  }

  @Test
  void inputWithNoUsableRowLoadsNothing() throws IOException {
    orders(row("a", at("10:00")));
    payments("pay-a,a,100,EUR,soon");

    assertThatThrownBy(() -> load(lake.config)).hasMessageContainingAll("payments", "soon");
    assertThat(lake.everything()).isEmpty();
  }

  @Test
  void paymentsThatAreAllFilteredLoadNothing() throws IOException {
    orders(row("a", at("10:00")));
    payments(paid("a", at("10:01")));
    Config mistyped =
        Lake.config(
            folder,
            "orders: {files: orders.csv}\npayments: {files: payments.csv, where: {currency: EURO}}");

    assertThatThrownBy(() -> load(mistyped)).hasMessageContaining("payments.where");
    assertThat(lake.everything()).isEmpty();
  }

  @Test
  void rejectsAreAppliedOnceTheMappingIsMended() throws IOException {
    orders(row("a", at("10:00")), "b,u,100,EUR,20260302 at 1200", "c,u,100,EUR,never");
    payments(paid("b", at("12:01")));
    load(lake.config);
    var mended = new Reconciler(ordersWith("time-pattern: \"yyyyMMdd 'at' HHmm\""));
    var retry = new ReconcileRequest(false, Long.MIN_VALUE, Long.MAX_VALUE, false, true, false);

    ReconcileReport first = mended.reconcile(retry);
    ReconcileReport second = mended.reconcile(retry);

    assertThat(lake.paidOrders()).containsExactly("b");
    assertThat(first.read().get(Input.ORDERS).read()).isEqualTo(2);
    assertThat(second.read().get(Input.ORDERS).read()).isOne();
    assertThat(second.applied()).isZero();
    assertThat(lake.warehouse.rejects().refresh().rows())
        .map(row -> row.retriedBy())
        .containsExactlyInAnyOrder(first.runId(), null);
    assertThatThrownBy(() -> load(ordersWith("time-pattern: \"yyyyMMdd 'at' HHmm\"")))
        .hasMessageContaining("orders.time-pattern");
  }

  private Config ordersWith(String mapping) {
    return Lake.config(
        folder, "orders: {files: orders.csv, " + mapping + "}\npayments: {files: payments.csv}");
  }

  private static ReconcileReport load(Config config) {
    return new Reconciler(config).load(FilesToLoad.of(config, config.blocks()), false);
  }

  private static String row(String id, long time) {
    return "%s,user-%1$s,100,EUR,%d".formatted(id, time);
  }

  private static String paid(String id, long time) {
    return "pay-%s,%1$s,100,EUR,%d".formatted(id, time);
  }

  private void orders(String... rows) throws IOException {
    String header = "order_id,user_id,amount,currency,order_time\n";
    Files.writeString(folder.resolve("orders.csv"), header + String.join("\n", rows));
  }

  private void payments(String... rows) throws IOException {
    String header = "payment_id,order_id,amount,currency,pay_time\n";
    Files.writeString(folder.resolve("payments.csv"), header + String.join("\n", rows));
  }

  @Test
  void aCorrectedExportReplacesRowsThatWereStoredBeforeFilesWereNumbered() throws IOException {
    lake.store(order("a", at("10:00"), 10)).seal(at("11:00"));
    orders(row("a", at("10:00")));
    payments();

    load(lake.config);

    assertThat(lake.orders()).map(row -> row.order().amount()).containsExactly(Facts.money(100));
    assertThat(lake.rejects()).isEmpty();
  }
}
