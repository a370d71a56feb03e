package io.paylake.feed.alert;

import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The alerts' marks. {@code -Dalerts.seed} and {@code -Dalerts.runs} choose other shops. */
@Tag("slow")
class AlertSimulationTest {
  private static final long SEED = Long.getLong("alerts.seed", 1);
  private static final int RUNS = Integer.getInteger("alerts.runs", 10);

  @Test
  void aProviderThatFailsEveryAttemptIsNamedWithinAMinute() {
    assertNamedWithin(0, MINUTE);
  }

  @Test
  void aProviderThatFallsFrom85To60PercentIsNamedWithinFiveMinutes() {
    assertNamedWithin(0.6, 5 * MINUTE);
  }

  private static void assertNamedWithin(double rate, long limit) {
    List<Long> seconds = new ArrayList<>();
    var softly = new SoftAssertions();
    for (long seed = SEED; seed < SEED + RUNS; seed++) {
      String provider = AlertedShop.PROVIDERS.get((int) (seed % 5));
      var shop = new AlertedShop(seed).run(30 * MINUTE + seed % 7 * SECOND).with(provider, rate);
      long delay = shop.runUntilNews(10 * MINUTE);
      shop.run(15 * MINUTE - delay).with(provider, 0.85).run(15 * MINUTE);

      seconds.add(delay / SECOND);
      softly.assertThat(delay).as("seed %s", seed).isLessThanOrEqualTo(limit);
      softly
          .assertThat(shop.heard.lines())
          .as("seed %s", seed)
          .containsExactly(provider, provider + " resolved");
    }
    seconds.sort(null);
    System.out.printf(
        "A fall to %s in %s runs: median %s s, 95th percentile %s s, longest %s s%n",
        rate, RUNS, seconds.get(RUNS / 2), seconds.get(RUNS * 95 / 100), seconds.get(RUNS - 1));
    softly.assertAll();
  }

  @Test
  void fourHealthyWeeksGiveAtMostOneFalseAlert() {
    var shop = new AlertedShop(SEED);
    shop.tickMillis = 5 * SECOND;
    shop.volume = AlertSimulationTest::volumeAt;
    // Each provider has a level of its own, which is four points lower at night than by day.
    shop.successRate =
        attempt ->
            0.81
                + 0.02 * AlertedShop.PROVIDERS.indexOf(attempt.dimensions().get(0))
                - 0.02 * Math.cos(2 * Math.PI * (attempt.time() % DAY) / DAY);

    shop.run(28 * DAY);

    System.out.printf("Four weeks, %s attempts: %s%n", shop.attempts, shop.heard.lines());
    assertThat(shop.heard.news).filteredOn(each -> each.end() == null).hasSizeLessThanOrEqualTo(1);
    assertThat(shop.with("adyen", 0).runUntilNews(10 * MINUTE)).isLessThanOrEqualTo(MINUTE);
  }

  /** Nights are slow, and under an odd seed the shop closes. Each evening has a sudden peak. */
  private static double volumeAt(long time) {
    long hour = time % DAY / HOUR;
    if (hour < 7) {
      return SEED % 2 == 1 && hour >= 1 && hour < 6 ? 0 : 0.02;
    }
    return hour == 20 && time % HOUR < 30 * MINUTE ? 5 : hour < 9 || hour >= 22 ? 0.3 : 1;
  }
}
