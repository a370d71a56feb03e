package io.paylake.analytics.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Printed;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplanationTest {
  @Test
  void tellsWhyEachPaymentCountsOrNot(@TempDir Path folder) {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("10:00")), payment("a", at("10:10")), order("b", at("10:59")))
          .progress()
          .seal(at("10:00"), at("10:00"))
          .reconciled(at("10:00"), false)
          .store(payment("b", "slow", at("11:09:30"), 100))
          .late(payment("b", "stuck", at("10:59:30"), 100))
          .progress();

      assertThat(explain(shop, "b"))
          .contains("Order b was not paid in time.", "deadline     2026-03-02T11:09:00Z")
          .containsPattern("slow .* no: 30s after the deadline")
          .containsPattern("stuck .* pending");
      assertThat(explain(shop, "a")).contains("decided by   pay-a after 600s");
      assertThatThrownBy(() -> explain(shop, "a' OR '1'='1"))
          .isInstanceOf(OrderHistory.NotFound.class)
          .hasMessageContaining("holds nothing about");
    }
  }

  @Test
  void showsTheOutcomeAndEachFailedAttempt(@TempDir Path folder) {
    try (var shop = new Shop(folder)) {
      shop.store(
              order("a", at("10:00")),
              payment("a", at("10:01")).asFailed("declined"),
              payment("a", at("10:11")).asFailed("timeout"))
          .progress();

      assertThat(explain(shop, "a"))
          .contains("outcome      payment-failed")
          .containsPattern("declined .* yes")
          .containsPattern("timeout .* no: 60s after the deadline");
    }
  }

  private static String explain(Shop shop, String orderId) {
    try (Database database = Database.open(shop.config())) {
      return Printed.by(out -> new Explanation(database, orderId, out).print());
    }
  }
}
