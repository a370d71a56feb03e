package io.paylake.feed.alert;

import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static io.paylake.feed.alert.AlertedShop.has;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.Version;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which messages a shop gets, after a healthy half hour. */
class IncidentsTest {
  private final AlertedShop shop = new AlertedShop(1).run(30 * MINUTE);

  private List<String> afterRecovery() {
    shop.successRate = attempt -> 0.85;
    shop.attemptedShare = 0.9;
    shop.stopped.clear();
    return shop.run(15 * MINUTE).heard.lines();
  }

  private static Payment failure(String orderId, long time) {
    return new Payment(
            orderId, null, 100, "EUR", Dimensions.of("adyen", "card"), time, Version.EVENT)
        .asFailed("stolen");
  }

  @Test
  void aFailedProviderIsOneIncidentWithItsFiguresAndCode() {
    long broke = shop.now;
    shop.with("adyen", 0).run(20 * MINUTE);

    assertThat(afterRecovery()).containsExactly("adyen", "adyen resolved");
    Incident incident = shop.heard.news.get(1);
    assertThat(incident.since()).isCloseTo(broke, within(15 * SECOND));
    assertThat(incident.end().time()).isCloseTo(broke + 20 * MINUTE, within(MINUTE));
    assertThat(incident.fall().usualRate()).isCloseTo(0.85, within(0.03));
    assertThat(incident.fall().trials().rate()).isLessThan(0.3);
    assertThat(incident.fall().failureCode()).isEqualTo("timeout");
  }

  @Test
  void aMethodThatFailsAtEveryProviderIsNamedInTheirPlace() {
    shop.with("card", 0.1).run(10 * MINUTE);

    assertThat(afterRecovery()).containsExactly("card", "card resolved");
  }

  @Test
  void aFallOfEverythingBlamesNoValue() {
    shop.successRate = attempt -> 0.4;
    shop.run(10 * MINUTE);

    assertThat(afterRecovery()).containsExactly("all", "all resolved");
  }

  @Test
  void aSecondProviderThatFailsIsASecondIncident() {
    shop.with("adyen", 0).run(5 * MINUTE);
    shop.successRate = attempt -> has(attempt, "adyen") || has(attempt, "klarna") ? 0 : 0.85;
    shop.run(5 * MINUTE).with("klarna", 0).run(10 * MINUTE);

    assertThat(afterRecovery())
        .containsExactly("adyen", "klarna", "adyen resolved", "klarna resolved");
  }

  @Test
  void providersThatAlwaysDidWorseAreNotBlamedWhenTheBestIsOut() {
    var uneven = new AlertedShop(1);
    uneven.successRate = attempt -> has(attempt, "adyen") ? 0.95 : 0.1;
    uneven.run(HOUR);
    uneven.successRate = attempt -> has(attempt, "adyen") ? 0 : 0.1;

    assertThat(uneven.run(HOUR).heard.lines()).containsExactly("adyen");
  }

  @Test
  void oneCustomersRetriesAndResentFailuresAreNoIncident() {
    Payment resent = failure("resent", shop.now);
    for (long time = shop.now; time < shop.now + 5 * MINUTE; time += 100) {
      shop.schedule(time, failure("stubborn", time));
      shop.schedule(time, resent);
    }

    assertThat(afterRecovery()).isEmpty();
  }

  @Test
  void aBurstOfFailuresWithinOneSecondIsNoIncident() {
    for (int renewal = 0; renewal < 500; renewal++) {
      shop.schedule(shop.now + renewal, failure("renewal-" + renewal, shop.now + renewal));
    }

    assertThat(afterRecovery()).isEmpty();
  }

  @Test
  void customersWhoNeverGetToPayLowerTheEarlyPayRate() {
    shop.attemptedShare = 0.3;

    assertThat(shop.runUntilNews(10 * MINUTE)).isLessThan(3 * MINUTE);
    shop.run(10 * MINUTE);
    assertThat(afterRecovery()).containsExactly("early pay", "early pay resolved");
  }

  @Test
  void silentPaymentsAreOneIncidentAndNoFallOfThePayRate() {
    shop.stopped.add(Input.PAYMENTS);

    assertThat(shop.runUntilNews(10 * MINUTE)).isLessThan(MINUTE);
    shop.run(20 * MINUTE);
    assertThat(afterRecovery()).containsExactly("[payments-0]", "[payments-0] resolved");
  }

  @Test
  void silentOrdersAreAnIncident() {
    shop.stopped.add(Input.ORDERS);
    shop.run(20 * MINUTE);

    assertThat(afterRecovery()).containsExactly("[orders-0]", "[orders-0] resolved");
  }

  @Test
  void theFirstMessageNamesAnInputThatStoppedSomeSecondsAfterTheOther() {
    shop.stopped.add(Input.PAYMENTS);
    shop.run(6 * SECOND).stopped.add(Input.ORDERS);
    shop.run(2 * MINUTE);

    assertThat(shop.heard.lines()).singleElement().asString().contains("orders-0", "payments-0");
  }

  @Test
  void bothInputsThatStopTogetherAreOneIncident() {
    shop.stopped.addAll(List.of(Input.values()));
    shop.run(2 * HOUR);

    assertThat(afterRecovery())
        .containsExactly("[orders-0, payments-0]", "[orders-0, payments-0] resolved");
  }

  @Test
  void aNightIsNoIncidentAndTheLevelsOutlastIt() {
    shop.volume = time -> 0;
    shop.run(8 * HOUR).with("adyen", 0).volume = time -> 1;

    assertThat(shop.heard.lines()).isEmpty();
    assertThat(shop.run(2 * MINUTE).heard.lines()).containsExactly("adyen");
  }

  @Test
  void aRateThatStaysDownIsTheUsualOneAfterADay() {
    shop.with("adyen", 0.3).run(5 * MINUTE);
    shop.volume = time -> 0.1;
    shop.tickMillis = 5 * SECOND;

    assertThat(shop.run(DAY + 2 * HOUR).heard.lines()).containsExactly("adyen", "adyen expired");
  }
}
