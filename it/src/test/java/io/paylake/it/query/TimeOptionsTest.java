package io.paylake.it.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.it.Cli;
import io.paylake.it.Shop;
import io.paylake.warehouse.LocalFileIO;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeOptionsTest {
  private static final String IDS = "SELECT order_id FROM orders ORDER BY 1";

  @TempDir Path folder;

  private static List<String> ids(Shop shop, Object... options) {
    Object[] args = Stream.concat(Stream.of(IDS, "--format", "csv"), Stream.of(options)).toArray();
    Cli.Result result = shop.run("query", args);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out().lines().skip(1).toList();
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
      assertThat(ids(shop, "--as-of", "2020-01-01")).isEmpty();
      assertThat(ids(shop, "--as-of", Times.format(midCommit))).containsExactly("a");
      assertThat(ids(shop, "--as-of", Times.format(later))).containsExactly("a", "b");
      assertThat(ids(shop, "--as-of", "2099-01-01")).containsExactly("a", "b", "c");

      orders.expireSnapshots().expireOlderThan(later).commit();
      Cli.Result expired = shop.run("query", IDS, "--as-of", Times.format(midCommit));
      assertThat(expired.status()).isEqualTo(1);
      assertThat(expired.err()).contains("orders", "has expired", Times.format(later));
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
      assertThat(ids(shop, "--from", "2026-03-02T09:00", "--to", "2026-03-02T09:00Z"))
          .containsExactly("first", "last");
      assertThat(shop.run("query", IDS).status()).isEqualTo(1);
      assertThat(shop.run("query", IDS, "--from", "noon").err()).contains("--from is \"noon\"");
      assertThat(shop.run("query", IDS, "--from", "2026-03-02", "--to", "2026-03-01").status())
          .isEqualTo(2);
    }
  }
}
