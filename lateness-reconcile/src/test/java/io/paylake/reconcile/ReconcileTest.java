package io.paylake.reconcile;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Missing;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.table.Correction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReconcileTest {
  private static final long DAY = Times.DAY;
  private static final ReconcileRequest DRY =
      new ReconcileRequest(true, Long.MIN_VALUE, Long.MAX_VALUE, false, false, false);

  private Lake lake;

  @BeforeEach
  void create(@TempDir Path folder) {
    lake = new Lake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void lateOrderFindsItsStoredPaymentAsTheDryRunForetold() {
    lake.store(payment("o", at("10:05"))).late(order("o", at("10:00"))).seal(at("12:00"));
    List<Object> before = lake.everything();

    ReconcileReport foretold = lake.reconciler().reconcile(DRY);
    assertThat(lake.everything()).isEqualTo(before);
    ReconcileReport report = lake.reconcile();

    assertThat(report.days()).isEqualTo(foretold.days()).hasSize(1);
    assertThat(lake.orders())
        .extracting(Verdict::paidInTime, Verdict::correctedBy)
        .containsExactly(tuple(true, report.runId()));
    assertThat(lake.pending()).isEmpty();
    assertThat(lake.warehouse.corrections().refresh().rows())
        .map(Correction::hour)
        .containsExactly(at("08:00"), at("09:00"), at("10:00"), at("11:00"));
  }

  @Test
  void latePaymentAfterMidnightCorrectsBothDays() {
    lake.store(order("o", at("23:58")), order("early", at("09:00")))
        .late(payment("early", at("09:01")), payment("early", at("09:01")))
        .seal(at("01:00") + DAY)
        .reconcile();

    ReconcileReport report = lake.late(payment("o", at("00:03") + DAY)).reconcile();

    assertThat(lake.paidOrders()).containsExactlyInAnyOrder("o", "early");
    assertThat(lake.payments()).hasSize(2);
    assertThat(report.days())
        .containsExactly(
            new ReconcileReport.Day(Facts.DAY, 0, 1, 2, 1, 2, 2, 2, OptionalLong.empty()),
            new ReconcileReport.Day(
                Facts.DAY.plusDays(1), 1, 0, 0, 0, 0, 0, 1, OptionalLong.of(2)));
  }

  @Test
  void copiesADayApartHaveTheSameWinnerInEitherArrivalOrder() {
    Order first = order("a", at("10:00"), 70);
    Order second = order("a", at("10:00") + DAY, 50);
    Order otherFirst = order("b", at("10:00"), 70);
    Order otherSecond = order("b", at("10:00") + DAY, 50);
    Order beyondTheHorizon = order("b", at("10:00") + 2 * DAY + 1, 50);
    lake.store(first, otherSecond, beyondTheHorizon).seal(at("12:00") + 2 * DAY).reconcile();

    lake.late(second, otherFirst).reconcile();

    assertThat(lake.orders())
        .map(Verdict::order)
        .containsExactlyInAnyOrder(first, otherFirst, beyondTheHorizon);
    assertThat(lake.rejects()).map(Reject::conflict).containsExactlyInAnyOrder(second, otherSecond);
  }

  @Test
  void latePaymentEvictsItsCopyHoursLaterAndUnpaysThatOrder() {
    lake.store(order("o", at("19:58")), payment("o", at("20:02"))).seal(at("23:00")).reconcile();

    ReconcileReport report = lake.late(payment("o", at("09:00"))).reconcile();

    assertThat(lake.payments()).containsExactly(payment("o", at("09:00")));
    assertThat(lake.paidOrders()).isEmpty();
    assertThat(report.hours())
        .map(Correction::hour)
        .containsExactly(at("09:00"), at("19:00"), at("20:00"));
  }

  @Test
  void hourWaitsWhileTheStreamMayHoldItsPayments() {
    Order order = order("o", at("10:59"));
    ReconcileReport early = lake.late(order).progress(1, at("11:12")).seal(at("11:00")).reconcile();

    assertThat(early.pending()).isOne();
    assertThat(lake.orders()).isEmpty();

    lake.store(payment("o", at("11:05"))).progress(1, at("12:12")).seal(at("12:00")).reconcile();
    assertThat(lake.paidOrders()).containsExactly("o");
  }

  @Test
  void pendingPaymentInUnsealedTimeAlreadyCountsForItsOrder() {
    lake.store(order("a", at("10:58")), order("b", at("10:59"))).seal(at("11:00"));
    lake.late(payment("a", at("11:01"))).reconcile();
    lake.late(payment("b", at("11:02"))).reconcile();

    assertThat(lake.paidOrders()).containsExactlyInAnyOrder("a", "b");
    assertThat(lake.pending()).hasSize(2);

    // A run with nothing new reads no order.
    lake.orderFiles().forEach(ReconcileTest::makeUnreadable);
    assertThat(lake.reconcile().hours()).isEmpty();
  }

  @Test
  void oneLateRecordTouchesOnlyItsNeighbourhoodInAYear() {
    Fact[] year =
        IntStream.range(0, 365)
            .mapToObj(day -> order("o" + day, at("10:00") + day * DAY))
            .toArray(Fact[]::new);
    lake.store(year).seal(at("00:00") + 365 * DAY);
    List<String> stored = lake.orderFiles();
    lake.reconcile();
    assertThat(lake.orderFiles()).containsExactlyInAnyOrderElementsOf(stored);

    // Reading any file that is more than two days from the record would now fail.
    stored.stream()
        .filter(file -> !file.matches(".*2026-06-(08|09|10|11|12).*"))
        .forEach(ReconcileTest::makeUnreadable);
    ReconcileReport report = lake.late(payment("o100", at("10:01") + 100 * DAY)).reconcile();

    assertThat(report.verdictsChanged()).isOne();
    assertThat(lake.orderFiles())
        .filteredOn(file -> !stored.contains(file))
        .singleElement()
        .asString()
        .contains("2026-06-10");
  }

  @Test
  void forcedRangeMendsWhatANightlyRunLeavesAlone() {
    lake.store(order("o", at("10:00"))).seal(at("12:00")).reconcile();
    lake.store(payment("o", at("10:01")));

    assertThat(lake.reconcile().hours()).isEmpty();
    lake.reconciler()
        .reconcile(new ReconcileRequest(false, at("10:00"), at("11:00"), false, false, false));

    assertThat(lake.paidOrders()).containsExactly("o");
  }

  @Test
  void suspectHourIsClearedByThePaymentsWatermarkOrByAccepting() {
    lake.seal(at("10:00")).seal(at("12:00"), Flag.SUSPECT);

    assertThat(lake.progress(0, at("11:09:59")).reconcile().suspectHours()).isEqualTo(2);
    ReconcileReport passed = lake.progress(0, at("11:10")).reconcile();
    ReconcileReport accepted =
        lake.reconciler()
            .reconcile(
                new ReconcileRequest(false, Long.MIN_VALUE, Long.MAX_VALUE, true, false, false));

    assertThat(passed.hours())
        .extracting(Correction::hour, Correction::cleared)
        .containsExactly(tuple(at("10:00"), true));
    assertThat(accepted.hours())
        .extracting(Correction::hour, Correction::cleared)
        .containsExactly(tuple(at("11:00"), true));
    assertThat(lake.reconcile().suspectHours()).isZero();
  }

  @Test
  void aSuspectHourNeedsItsOwnBacklogOfEachInputAndThePaymentsOfTheNext() {
    lake.seal(at("09:00"))
        .sealLacking(at("09:00"), new Missing(0, 1))
        .sealLacking(at("10:00"), new Missing(60, 60))
        .sealLacking(at("11:00"), new Missing(0, 0))
        .sealLacking(at("12:00"), new Missing(0, 60));
    assertThat(lake.reconcile().suspectHours()).isEqualTo(4);

    lake.late(
        IntStream.range(0, 60).mapToObj(n -> order("o" + n, at("10:00") + n)).toArray(Fact[]::new));
    assertThat(lake.reconcile().suspectHours()).isEqualTo(4);

    lake.late(
        IntStream.range(0, 60)
            .mapToObj(n -> payment("o" + n, at("10:01") + n))
            .toArray(Fact[]::new));
    assertThat(lake.reconcile().hours())
        .filteredOn(Correction::cleared)
        .extracting(Correction::hour)
        .containsExactly(at("09:00"), at("10:00"));
  }

  @Test
  void anUpdateLosesToAStoredOrAPendingOrderAndStandsOnlyWhereThereIsNeither() {
    long placed = at("10:00") + 250;
    var later = Version.at(Version.Kind.UPDATE, placed + Times.HOUR);
    Fact[] updates =
        Stream.of("stored", "exported", "late", "absent")
            .map(id -> order(id, placed).withVersion(later))
            .toArray(Fact[]::new);
    lake.store(order("stored", placed), order("exported", at("10:00")))
        .late(order("late", placed))
        .queue(LateRecord.Origin.UPDATE, updates)
        .seal(at("12:00"));

    ReconcileReport report = lake.reconcile();

    assertThat(report.supersededUpdates()).containsEntry(Input.ORDERS, 3L);
    assertThat(lake.orders())
        .hasSize(4)
        .map(Verdict::order)
        .filteredOn(Fact::restated)
        .map(Fact::orderId)
        .containsExactly("absent");
    assertThat(lake.pending()).isEmpty();
  }

  /** The file keeps its size, so only a read shows it. */
  private static void makeUnreadable(String location) {
    Path file = LocalFileIO.pathOf(location);
    try {
      Files.write(file, new byte[(int) Files.size(file)]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
