package io.paylake.ingest.time;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which silences are outages, in a shop of one order a second unless a test says otherwise. */
class OutageTest {
  private static SimulatedShop openFromNine(int partitions, double rate) {
    var shop = new SimulatedShop(1, partitions, time -> rate);
    shop.now = at("09:00");
    return shop;
  }

  @Test
  void ordersThatStopWhileTheirPaymentsFlowAreSuspect() {
    SimulatedShop shop = openFromNine(1, 1);
    shop.stop("orders-0", at("10:30"), at("12:30"), true);

    assertThat(shop.runUntil(at("14:20")).suspect)
        .containsOnlyKeys(at("10:00"), at("11:00"), at("12:00"));
    assertThat(shop.suspect.get(at("11:00"))).containsExactly("orders-0");
  }

  @Test
  void oneSilentPartitionOfThePaymentsIsNamedAndHoldsTheAlertsAcrossARestart() {
    SimulatedShop shop = openFromNine(2, 1);
    shop.stop("payments-1", at("10:30"), at("12:30"), true);

    assertThat(shop.runUntil(at("10:31")).clock.heardUntil()).isLessThanOrEqualTo(at("10:30"));
    shop.restart();
    assertThat(shop.runUntil(at("12:20")).clock.heardUntil()).isLessThanOrEqualTo(at("10:30"));
    assertThat(shop.suspect).containsOnlyKeys(at("10:00"), at("11:00"));
    assertThat(shop.suspect.get(at("11:00"))).containsExactly("payments-1");
    assertThat(shop.runUntil(at("12:31")).clock.heardUntil()).isGreaterThan(at("12:30"));
  }

  @Test
  void producersThatBothStopDeadLeaveOpenOrdersThatSaySo() {
    SimulatedShop shop = openFromNine(1, 10);
    shop.stop(".*", at("09:30"), at("12:00"), true);

    assertThat(shop.runUntil(at("09:30:45")).clock.heardUntil()).isLessThanOrEqualTo(at("09:30"));
    assertThat(shop.runUntil(at("11:20")).suspect).containsOnlyKeys(at("09:00"), at("10:00"));
    assertThat(shop.suspect.get(at("10:00"))).containsExactly("orders-0", "payments-0");
  }

  @Test
  void aBacklogIsCountedOnceHoweverLongItIs() {
    SimulatedShop shop = openFromNine(3, 1);
    shop.stop("orders-1", at("10:05"), at("10:50"), true);

    shop.runUntil(at("11:00"));

    assertThat(shop.clock.evidence().outages(shop.clock.watermark()))
        .singleElement()
        .matches(outage -> !outage.isOngoing());
  }

  @Test
  void aProducersRestartWhoseBacklogComesInTimeLeavesNoTrace() {
    SimulatedShop shop = openFromNine(2, 1);
    shop.stop("payments-.*", at("09:30"), at("09:32"), true);
    shop.stop("orders-.*", at("10:30"), at("10:38"), true);

    assertThat(shop.runUntil(at("11:20")).suspect).isEmpty();
  }

  @Test
  void aShopThatClosesOnItsFirstNightIsNotSuspectThoughLatePayersGoOnAfterARestart() {
    SimulatedShop shop = openFromNine(3, 0);
    shop.rate = time -> time < at("09:40") ? 10 : 0;
    shop.paidLater = 0.2;
    shop.runUntil(at("09:50")).restart();

    assertThat(shop.runUntil(at("15:00")).suspect).isEmpty();
    assertThat(shop.clock.heardUntil()).isGreaterThan(at("14:50"));
  }

  @Test
  void tenOrdersAnHourAreNotSuspectUntilHoursOfThemGoUnpaid() {
    SimulatedShop shop = openFromNine(4, 10.0 / 3600);
    shop.stop("payments-.*", at("09:00") + Times.DAY, at("23:00") + Times.DAY, true);

    assertThat(shop.runUntil(at("09:00") + Times.DAY).suspect).isEmpty();
    assertThat(shop.runUntil(at("18:20") + Times.DAY).suspect).containsKey(at("17:00") + Times.DAY);
  }

  @Test
  void aProducerWithoutKeysLeavesPartitionsSilentByTurns() {
    SimulatedShop shop = openFromNine(4, 1);
    shop.runLength = 120;

    assertThat(shop.runUntil(at("23:00")).suspect).isEmpty();
  }

  @Test
  void aSmallShopThatStopsAtAnHourWhenItIsUsuallyBusyIsSuspect() {
    SimulatedShop shop = openFromNine(1, 60.0 / 3600);
    shop.stop(".*", at("14:00") + Times.DAY, at("17:00") + Times.DAY, true);

    assertThat(shop.runUntil(at("15:20") + Times.DAY).suspect).containsKey(at("14:00") + Times.DAY);
  }

  @Test
  void aPartitionThatPausesEveryNightIsLearnt() {
    SimulatedShop shop = openFromNine(2, 0.05);
    for (int day = 0; day < 3; day++) {
      shop.stop("payments-1", at("18:00") + day * Times.DAY, at("23:00") + day * Times.DAY, false);
    }

    assertThat(shop.runUntil(at("09:00") + 3 * Times.DAY).suspect.keySet())
        .contains(at("20:00"))
        .allMatch(hour -> hour < at("00:00") + 2 * Times.DAY);
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "5, 0.15", "15, 0.15"})
  void paymentsThatAreBookedInBatchesAreLearntAndAnOutageOfThemStillShows(
      int minutes, double rate) {
    SimulatedShop shop = openFromNine(1, rate);
    shop.paidLater = 0;
    shop.batchMillis = minutes * Times.MINUTE;
    shop.stop("payments-0", at("16:02"), at("16:58"), false);

    shop.runUntil(at("10:20")).suspect.clear();
    assertThat(shop.runUntil(at("15:20")).suspect).isEmpty();
    shop.restart();
    assertThat(shop.runUntil(at("20:20")).suspect.keySet())
        .contains(at("16:00"))
        .isSubsetOf(at("15:00"), at("16:00"));
  }

  @Test
  void anOutageOfThePaymentsDoesNotNameOrdersThatOnlyPause() {
    SimulatedShop shop = openFromNine(4, 500.0 / 3600);
    shop.stop("payments-.*", at("12:00"), at("15:00"), false);

    assertThat(shop.runUntil(at("15:20")).suspect.get(at("13:00")))
        .hasSize(4)
        .allMatch(name -> name.startsWith("payments"));
  }

  @Test
  void aNightJobThatTouchesOnePartitionsOldRowsIsNoEvidenceAgainstAnother() {
    SimulatedShop shop = openFromNine(2, 0);
    shop.rate = time -> time < at("18:00") ? 0.4 : 0.002;
    for (shop.runUntil(at("21:00")); shop.now < at("21:10"); shop.runUntil(shop.now + 5_000)) {
      shop.touchOldPayments(100);
    }

    assertThat(shop.runUntil(at("23:20")).suspect).isEmpty();
  }
}
