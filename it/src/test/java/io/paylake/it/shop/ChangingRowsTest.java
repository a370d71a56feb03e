package io.paylake.it.shop;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.it.ChangeMessages.change;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A shop's rows change after they are written, and its change log reports each change. */
@Tag("slow")
class ChangingRowsTest {

  private static final long TEN = at("10:00");
  private static final String COUNTS =
      """
      SELECT stream, rows_read, late, rejected, superseded, deferred, deletes FROM progress
      WHERE sequence = (SELECT max(sequence) FROM progress) ORDER BY 1""";

  @TempDir Path folder;
  private Pipeline shop;

  @BeforeEach
  void configure() {
    shop =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .setBoth("format", "debezium-json")
            .set("orders.fields", "{id: id, time: created_at}")
            .set("orders.dimensions", "[status]")
            .set("payments.fields", "{id: id, time: updated_at, created: created_at}")
            .set("payments.where", "{status: SUCCESS}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{id: id, time: updated_at, created: created_at}", "{id: id, time: updated_at}"})
  void aPaymentThatIsTouchedThirtyHoursLaterIsOnePayment(String fields) {
    shop.set("payments.fields", fields);
    orders(order("c", 1, "CREATED", 100, TEN, TEN), order("c", 2, "CREATED", 100, TEN, TEN));
    payments(
        payment("c", 1, "PENDING", TEN + MINUTE, TEN + MINUTE),
        payment("u", 1, "SUCCESS", TEN + MINUTE, TEN + 2 * MINUTE));
    shop.ok("run", "--drain");

    // The second order's transfer really does take that long.
    payments(
        payment("u", 1, "SUCCESS", TEN + MINUTE, TEN + 30 * HOUR),
        payment("u", 2, "SUCCESS", TEN + MINUTE, TEN + 30 * HOUR));
    shop.ok("run", "--drain", "--no-reconcile");
    assertThat(shop.lines("SELECT order_id FROM payments")).containsExactly("1");
    shop.ok("verify");

    assertThat(shop.ok("reconcile").out()).contains("Updates of payments that changed nothing: 1.");
    assertThat(shop.lines("SELECT order_id, epoch_ms(pay_time) - ? FROM payments ORDER BY 1", TEN))
        .containsExactly("1," + 2 * MINUTE, "2," + 30 * HOUR);
    assertThat(shop.lines("FROM rejects")).isEmpty();
    shop.ok("verify");
  }

  @Test
  void snapshotRowsThatWereTouchedLaterTakeTheirCreationTimeAndFlagTheirHour() {
    long copiedAt = TEN + 5 * DAY;
    long later = TEN + HOUR;
    orders(
        order("r", 1, "SHIPPED", 100, TEN, copiedAt),
        order("r", 2, "CANCELLED", 100, TEN, copiedAt),
        order("r", 3, "PAID", 100, later, copiedAt));
    payments(
        payment("r", 1, "SUCCESS", TEN + MINUTE, TEN + 30 * HOUR),
        payment("r", 3, "SUCCESS", later + MINUTE, later + 3 * MINUTE));

    shop.ok("run", "--drain");

    assertThat(shop.lines("SELECT hour(hour), paid_orders, state, estimated FROM pay_rate_hourly"))
        .containsExactly("10,1,reconciled,true", "11,1,reconciled,false");
    assertThat(shop.lines("SELECT hour(hour) FROM hours WHERE estimated")).containsExactly("10");
    assertThat(shop.lines("SELECT estimated FROM pay_rate_daily")).containsExactly("true");
    assertThat(shop.ok("report").out()).containsOnlyOnce("reconciled, estimated");
    assertThat(shop.ok("explain", "1").out()).contains("snapshot, time estimated");
    shop.ok("verify");
  }

  @Test
  void anOrderIsStoredAsItStoodAtItsDeadline() {
    shop.set("paid-when", "fully-paid");
    orders(
        order("c", 1, "CREATED", 120, TEN, TEN),
        order("u", 1, "CREATED", 100, TEN, TEN + 5_000),
        order("u", 1, "PAID", 100, TEN, TEN + 10 * MINUTE),
        order("u", 1, "SHIPPED", 130, TEN, TEN + 10 * MINUTE + 1),
        order("d", 1, "", 0, TEN, TEN + 11 * MINUTE));
    payments(payment("c", 1, "SUCCESS", TEN + MINUTE, TEN + MINUTE));

    shop.ok("run", "--drain", "--no-reconcile");

    assertThat(shop.lines("SELECT amount, status, paid_in_time FROM orders"))
        .containsExactly("100.0000,PAID,true");
    assertThat(shop.lines(COUNTS)).containsExactly("orders,5,0,0,2,1,1", "payments,1,0,0,0,0,0");
    assertThat(shop.ok("status", "--format", "json").out()).contains("\"deletes\" : 1");
    assertThat(shop.ok("explain", "1").out()).contains("its last up to the deadline");
    shop.ok("verify");
  }

  @Test
  void updatingAWeekOldOrderChangesNothingUnlessItIsItsOnlyTrace() {
    long now = TEN + 7 * DAY;
    orders(order("c", 1, "CREATED", 100, TEN, TEN), order("c", 2, "CREATED", 100, now, now));
    payments(payment("c", 1, "SUCCESS", TEN + MINUTE, TEN + MINUTE));
    shop.ok("run", "--drain");
    List<String> hours = shop.lines("FROM hours");
    List<String> rows = shop.lines("FROM orders ORDER BY 1");

    orders(order("u", 1, "SHIPPED", 90, TEN, now + MINUTE));
    shop.ok("run", "--once");
    shop.ok("wait", "--until", Instant.ofEpochMilli(now), "--reconciled", "--timeout", "0");
    assertThat(shop.lines(COUNTS)).contains("orders,3,0,0,0,1,0");
    String run =
        shop.ok("reconcile", "--format", "json").out().replaceFirst("(?s).*\"(run-\\d+)\".*", "$1");
    assertThat(shop.lines("FROM hours")).isEqualTo(hours);
    assertThat(shop.lines("FROM orders ORDER BY 1")).isEqualTo(rows);
    assertThat(shop.lines("FROM late_records")).isEmpty();
    shop.ok("reconcile", "--undo", run);
    assertThat(shop.lines("FROM late_records")).hasSize(1);
    shop.ok("verify");

    orders(
        order("u", 3, "SHIPPED", 90, TEN, now + MINUTE),
        order("u", 3, "RETURNED", 0, TEN, now + 2 * MINUTE));
    shop.ok("run", "--drain");
    assertThat(shop.lines("SELECT order_id, status FROM orders ORDER BY 1"))
        .containsExactly("1,CREATED", "2,CREATED", "3,SHIPPED");
    shop.ok("verify");
  }

  @Test
  void twoShopsThatComeBySnapshotStopTheReconcile() {
    for (int store = 0; store < 2; store++) {
      for (int id = 0; id < 5; id++) {
        orders(
            change(
                "r",
                "'store':%d,'id':%d,'created_at':%d".formatted(store, id, TEN + store * 3 * HOUR),
                TEN + DAY));
      }
    }

    var drain = shop.run("run", "--drain");

    assertThat(drain.status()).isOne();
    assertThat(drain.err()).contains("\"store\" tells them apart");
    assertThat(shop.lines("FROM corrections")).isEmpty();
  }

  private void orders(String... changes) {
    shop.sendText(Input.ORDERS, 0, changes);
  }

  private void payments(String... changes) {
    shop.sendText(Input.PAYMENTS, 0, changes);
  }

  private static String order(
      String op, int id, String status, int amount, long createdAt, long committedAt) {
    return change(
        op,
        "'id':%d,'status':'%s','amount':%d,'created_at':%d"
            .formatted(id, status, amount, createdAt),
        committedAt);
  }

  private static String payment(
      String op, int order, String status, long createdAt, long updatedAt) {
    return change(
        op,
        "'id':9%d,'order_id':%1$d,'status':'%s','amount':100,'created_at':%d,'updated_at':%d"
            .formatted(order, status, createdAt, updatedAt),
        updatedAt);
  }
}
