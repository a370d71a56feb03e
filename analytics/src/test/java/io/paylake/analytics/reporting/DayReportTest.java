package io.paylake.analytics.reporting;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultPrinter;
import io.paylake.common.Dimensions;
import io.paylake.common.Order;
import io.paylake.common.Printed;
import io.paylake.common.Version;
import io.paylake.warehouse.SampleShop;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DayReportTest {
  @TempDir Path folder;

  @Test
  void recountsUsersAndKeepsCurrenciesApart() {
    try (Shop shop = SampleShop.in(folder)) {
      String report = report(shop, null, "region");
      assertThat(report.lines().map(line -> line.replaceAll(" +", " ").strip()))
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

      assertThatThrownBy(() -> report(shop, null, "regoin"))
          .hasMessageContaining("Did you mean \"region\"?");
    }
  }

  @Test
  void aDayIsLocal() {
    try (var shop = new Shop(folder, "[]", "time-zone: Asia/Kolkata")) {
      assertThatThrownBy(() -> report(shop, null, null))
          .hasMessageContaining("No order is stored yet");
      shop.store(order("a", at("18:29")), order("b", at("18:30")), order("c", at("19:29")))
          .progress();
      assertThat(report(shop, null, null)).startsWith("2026-03-03").containsPattern("00:00 +2 ");
      assertThat(report(shop, LocalDate.parse("2026-03-02"), null)).containsPattern("23:00 +1 ");
      assertThat(report(shop, LocalDate.parse("2026-04-01"), null))
          .contains("run from 2026-03-02 to 2026-03-03");
    }
  }

  @Test
  void ordersThatNameNoUserGiveNoCountOfUsers() {
    try (var shop = new Shop(folder, "[]")) {
      shop.store(new Order("a", null, 1, "EUR", Dimensions.NONE, at("10:00"), Version.EVENT))
          .progress();
      assertThat(report(shop, null, null)).contains("Unpaid").doesNotContain("Paying users");
    }
  }

  private static String report(Shop shop, LocalDate day, String dimension) {
    try (Database database = Database.open(shop.config())) {
      return Printed.by(
          out ->
              new DayReport(
                      shop.config(),
                      database,
                      new ResultPrinter(out, ResultPrinter.Style.TABLE, false))
                  .print(day, dimension));
    }
  }
}
