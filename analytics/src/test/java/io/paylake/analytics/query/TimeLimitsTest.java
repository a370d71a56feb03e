package io.paylake.analytics.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeLimitsTest {
  private static final String IDS = "SELECT order_id FROM orders ORDER BY 1";

  @TempDir Path folder;

  private static List<String> ids(Shop shop, long asOf, TimeSpan eventTime) {
    try (Database database = Database.openFor(shop.config(), IDS, asOf)) {
      database.limitTo(eventTime);
      return database.lines(IDS);
    }
  }

  @Test
  void asOfShowsWholeCommitsUpToThatTime() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("08:00"))).progress().store(order("b", at("08:01")));
      var orders = shop.warehouse().orders().iceberg();
      long midCommit = orders.currentSnapshot().timestampMillis();
      shop.progress().store(order("c", at("08:02")));
      long later = orders.currentSnapshot().timestampMillis();
      shop.progress();
      assertThat(ids(shop, at("00:00") - 2000 * Times.DAY, TimeSpan.ALL)).isEmpty();
      assertThat(ids(shop, midCommit, TimeSpan.ALL)).containsExactly("a");
      assertThat(ids(shop, later, TimeSpan.ALL)).containsExactly("a", "b");
      assertThat(ids(shop, later + Times.DAY, TimeSpan.ALL)).containsExactly("a", "b", "c");

      orders.expireSnapshots().expireOlderThan(later).commit();
      assertThatThrownBy(() -> ids(shop, midCommit, TimeSpan.ALL))
          .isExactlyInstanceOf(PaylakeException.class)
          .hasMessageContainingAll("orders", "has expired", Times.format(later));
    }
  }

  @Test
  void aRangeKeepsItsRowsAndOpensNoOtherFile() throws Exception {
    try (var shop = new Shop(folder, "[]", "time-zone: Europe/Berlin")) {
      shop.store(order("before", at("07:59:59.999")), order("first", at("08:00")))
          .store(order("last", at("08:59:59.999")), order("after", at("09:00")))
          .store(order("gone", at("12:00")))
          .progress();
      var noon = new TimeSpan(at("12:00"), at("13:00")).filter("order_time");
      Files.delete(LocalFileIO.pathOf(shop.warehouse().orders().files(noon).get(0).location()));
      assertThat(ids(shop, WarehouseSnapshot.LATEST, new TimeSpan(at("08:00"), at("09:00"))))
          .containsExactly("first", "last");
      assertThatThrownBy(() -> ids(shop, WarehouseSnapshot.LATEST, TimeSpan.ALL))
          .hasMessageContaining("of orders is missing");
    }
  }
}
