package io.paylake.analytics.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Five orders of 100 at 22:00, which are paid ever later. */
class PayCurveTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "any-payment | 0 | 5,0.2000,0.4000,0.4000,0.6000,,",
        "any-payment | 24 | 5,0.2000,0.4000,0.4000,0.6000,0.6000,0.8000",
        "fully-paid | 24 | 5,0.2000,0.2000,0.2000,0.4000,0.6000,0.8000"
      })
  void eachShareIsKnownOnceThatLongIsSealed(
      String paidWhen, int moreHours, String expected, @TempDir Path folder) {
    try (var shop = new Shop(folder, "[]", "paid-when: " + paidWhen)) {
      shop.store(
              Stream.of("a", "b", "c", "d", "e")
                  .map(id -> order(id, at("22:00")))
                  .toArray(Fact[]::new))
          .store(
              payment("a", at("22:01")),
              payment("b", "1", at("22:01:01"), 50),
              payment("b", "2", at("23:00"), 50),
              payment("c", at("22:30")),
              payment("d", at("22:00") + Times.DAY),
              payment("e", at("22:00")).asFailed(null),
              payment("e", at("21:58")))
          .progress()
          .seal(at("21:00"), at("22:00") + moreHours * Times.HOUR);

      try (Database database = Database.open(shop.config())) {
        assertThat(database.lines("SELECT * EXCLUDE (order_date) FROM pay_curve"))
            .containsExactly(expected);
      }
    }
  }
}
