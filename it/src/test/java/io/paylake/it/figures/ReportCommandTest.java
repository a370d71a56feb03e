package io.paylake.it.figures;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.analytics.reporting.TimeAxis;
import io.paylake.common.Dimensions;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.it.Cli;
import io.paylake.it.Shop;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  @TempDir Path folder;

  @Test
  void recountsUsersAndKeepsCurrenciesApart() {
    try (Shop shop = SampleShop.in(folder)) {
      Cli.Result report = shop.run("report", "--by", "region");
      assertThat(report.out().lines().map(line -> line.replaceAll(" +", " ").strip()))
          .containsSubsequence(
              "2026-03-02 (UTC)",
              "Orders 5",
              "Paid within 10m 3 (60.00%)",
              "Paying users 1",
              "Amount EUR 120.00 ordered, 60.00 paid",
              "Amount JPY 3,000.00 ordered, 3,000.00 paid",
              "08:00 2 50.00% reconciled " + "█".repeat(15) + "░".repeat(15),
              "10:00 1 0.00% suspect " + "░".repeat(15),
              "north 3 100.00% EUR 60.00 60.00",
              "JPY 3,000.00 3,000.00",
              "(none) 1 0.00% EUR 40.00 0.00");
      assertThat(report.err()).contains("1 late record is not");
      assertThat(shop.run("report", "--by", "regoin").err()).contains("Did you mean \"region\"?");
    }
  }

  @Test
  void aDayIsLocal() {
    try (var shop = new Shop(folder, "[]", "time-zone: Asia/Kolkata")) {
      assertThat(shop.run("report").err()).contains("No order is stored yet");
      shop.store(order("a", at("18:29")), order("b", at("18:30")), order("c", at("19:29")))
          .progress();
      assertThat(shop.run("report").out()).startsWith("2026-03-03").containsPattern("00:00 +2 ");
      assertThat(shop.run("report", "--day", "2026-03-02").out()).containsPattern("23:00 +1 ");
      assertThat(shop.run("report", "--day", "2026-04-01").out())
          .contains("run from 2026-03-02 to 2026-03-03");
      assertThat(shop.run("report", "--day", "2026-02-30").status()).isEqualTo(2);
    }
  }

  @Test
  void anAxisStartsAtARoundLocalTime() {
    var zone = ZoneId.of("Asia/Kolkata");
    long end = at("08:07") + 7 * Times.DAY;
    assertThat(TimeAxis.over(new TimeSpan(at("08:07"), end), zone))
        .isEqualTo(new TimeAxis(at("07:30"), end, Times.HOUR));
  }

  @Test
  void ordersThatNameNoUserGiveNoCountOfUsers() {
    try (var shop = new Shop(folder, "[]")) {
      shop.store(new Order("a", null, 1, "EUR", Dimensions.NONE, at("10:00"), false)).progress();
      assertThat(shop.run("report").out()).contains("Unpaid").doesNotContain("Paying users");
    }
  }
}
