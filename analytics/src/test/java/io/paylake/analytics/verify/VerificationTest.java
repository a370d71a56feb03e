package io.paylake.analytics.verify;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.common.Counts;
import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Seal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerificationTest {
  private Shop shop;

  @BeforeEach
  void reconcileOneHour(@TempDir Path folder) {
    shop = new Shop(folder);
    shop.store(order("a", at("10:00")), payment("a", at("10:10")), order("b", at("10:59")))
        .progress()
        .seal(at("10:00"), at("10:00"))
        .reconciled(at("10:00"), false);
  }

  @AfterEach
  void close() {
    shop.close();
  }

  private static Verification verify(Shop shop) {
    return Verification.of(shop.config(), Times.NONE);
  }

  /** Returns each claim that does not hold, after the word FAILED and with its examples. */
  private String failure() {
    Verification result = verify(shop);
    assertThat(result.passed()).isFalse();
    return result.findings().stream()
        .filter(finding -> finding.breaches() > 0)
        .map(finding -> "FAILED  " + finding.claim() + finding.examples())
        .collect(Collectors.joining("\n"));
  }

  private static <T> void addBehindTheStream(TypedTable<T> table, T row) {
    table.newCommit().append(table.write(List.of(row)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"any-payment", "fully-paid"})
  void agreesWithTheJobsRulesOnRandomFacts(String paidWhen, @TempDir Path folder) {
    var random = new Random(7);
    long[] offsets = {-60_001, -60_000, 0, 29_999, 30_000, 30_000, 600_000, 600_001};
    String[] currencies = {"EUR", "EUR", "USD", null};
    long[] amounts = {Money.ABSENT, 0, money(-30), money(30), money(70), money(100)};
    List<Fact> facts = new ArrayList<>();
    for (int id = 0; id < 2000; id++) {
      long time = at("10:02") + random.nextInt(3_000_000);
      var region = Dimensions.of(currencies[random.nextInt(4)]);
      String user = id % 9 == 0 ? null : "u" + random.nextInt(5);
      long due = amounts[random.nextInt(6)];
      facts.add(
          new Order(
              "o" + id, user, due, currencies[random.nextInt(4)], region, time, Version.EVENT));
      for (int left = random.nextInt(5); left > 0; left--) {
        facts.add(
            new Payment(
                "o" + id,
                left == 2 ? null : "p" + left,
                amounts[random.nextInt(6)],
                currencies[random.nextInt(4)],
                Dimensions.NONE,
                time + offsets[random.nextInt(8)],
                Version.EVENT));
      }
    }
    try (var other = new Shop(folder, "[key]", "paid-when: " + paidWhen)) {
      other.store(facts.toArray(Fact[]::new)).progress().seal(at("10:00"), at("11:00"));
      Verification result = verify(other.reconciled(at("10:00"), false));
      assertThat(result.checkedOrders()).isEqualTo(2000).isEqualTo(result.orders());
      assertThat(result.passed()).as("%s", result).isTrue();
    }
  }

  @Test
  void halfDoneCommitAndPendingRecordsAreNoBreach() {
    shop.late(payment("b", at("10:59:30"))).progress();
    shop.store(order("c", at("11:30"))).late(order("d", at("10:30")));

    Verification result = verify(shop);

    assertThat(result.checkedOrders()).isOne();
    assertThat(result.orders()).isEqualTo(2);
    assertThat(result.passed()).as("%s", result).isTrue();
  }

  @Test
  void halfDoneReconcileIsNoBreachButHidesNone() {
    var warehouse = shop.warehouse();
    try (var lock = BatchLock.acquire(warehouse, System.currentTimeMillis())) {
      Rollback.mark(warehouse, lock, HourSpan.ALL);
      lock.newCommit(warehouse.payments())
          .commit(table -> table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()));
    }

    try (var database = Database.openFor(shop.config(), "FROM payments")) {
      assertThat(database.rows("FROM payments")).isNotEmpty();
    }
    Verification result = verify(shop);
    assertThat(result.notes()).anyMatch(note -> note.contains("run-1 has not finished"));
    assertThat(result.passed()).as("%s", result).isTrue();

    shop.store(payment("b", at("11:09"))).progress();
    assertThat(failure()).containsOnlyOnce("FAILED").contains("order_id=b");
  }

  @Test
  void namesAnOutcomeThatIgnoresAFailureAndAFailureThatIsStoredTwice() {
    shop.store(payment("b", at("10:59:30")).asFailed("declined")).progress();
    assertThat(failure())
        .contains("expected_outcome=payment-failed")
        .doesNotContain("hold no repeats");

    shop.store(
            payment("b", at("10:59:40")).asFailed("declined").withVersion(Version.RESTATED),
            payment("b", at("10:59:50")).asFailed("declined").withVersion(Version.RESTATED))
        .progress();
    assertThat(failure()).contains("reconciled failed attempts hold no repeats");
  }

  @Test
  void namesAttemptsThatTheMetricsLack() {
    addBehindTheStream(
        shop.warehouse().failedPayments(),
        new PaymentRow(payment("nobody", at("10:30")).asFailed(null), null));

    assertThat(failure())
        .contains(
            "sealed metrics add up the attempts",
            "failed=1",
            "payments with failed_payments has 2 rows");
  }

  @Test
  void namesAnOrderWhosePaymentWasNotCounted() {
    shop.store(payment("b", at("11:09"))).progress();

    assertThat(failure())
        .containsOnlyOnce("FAILED")
        .containsPattern("order_id=b paid_in_time=false .* expected_paid_in_time=true");
    assertThat(Verification.of(shop.config(), at("11:00")).passed()).isTrue();
  }

  @Test
  void namesARepeatAndTheStreamsWriteIntoSealedTime() {
    shop.store(order("b", at("10:59:01"))).progress();

    assertThat(failure())
        .contains("FAILED  reconciled orders hold no repeats", "order_id=b preceded_at=")
        .contains("of orders added a row at 2026-03-02T10:59:01Z");
  }

  @Test
  void rowThatAConflictPrecedesIsARepeat() {
    var conflict = Reject.conflict(payment("a", at("10:09")));
    addBehindTheStream(shop.warehouse().rejects(), new RejectRow(conflict, 0, "run", null));

    assertThat(failure()).contains("FAILED  reconciled payments hold no repeats");
  }

  @Test
  void findsLostRows() {
    shop.late(order("c", at("10:20"))).progress();
    for (var table : List.of(shop.warehouse().payments(), shop.warehouse().lateRecords())) {
      table.iceberg().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    }

    assertThat(failure())
        .contains("payments has 0 rows, but 1 were stored")
        .contains("late_records has 0 pending orders, but 1 were late");
  }

  @Test
  void findsADoubledMetricsRow() {
    var metrics = shop.warehouse().metrics();
    addBehindTheStream(metrics, metrics.rows(at("10:59"), at("11:00")).get(0));

    assertThat(failure()).containsOnlyOnce("FAILED").contains("minute=2026-03-02T10:59:00Z");
  }

  @Test
  void findsCountsThatDoNotBalance() {
    var counts = new Counts(3, 2, 0, 0, 0, 0, 0);
    shop.progress(
        0,
        new Progress(
            Input.ORDERS, counts, Times.NONE, Times.NONE, List.of(), Map.of(), Map.of(), Map.of()));

    assertThat(failure()).containsOnlyOnce("FAILED").contains("rows_read=3", "fault=unbalanced");
  }

  @Test
  void findsDoubledSealsAndOnesAfterAGap() {
    for (String hour : List.of("10:00", "13:00")) {
      addBehindTheStream(shop.warehouse().seals(), new Seal(at(hour), 0, 1, Map.of(), Set.of()));
    }

    assertThat(failure()).contains("sealed twice", "after a gap", "the seals end at 2026-03-02T14");
  }
}
