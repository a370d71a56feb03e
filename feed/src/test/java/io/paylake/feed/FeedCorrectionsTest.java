package io.paylake.feed;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.warehouse.Shop;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.Correction.Changes;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedCorrectionsTest {
  @TempDir Path folder;

  @Test
  void eachReconciledHourIsPublishedOnceAndAsFinal() {
    try (var topic = new FeedReader();
        var shop = new Shop(folder, "[]", "live: {kafka: " + topic.yaml() + "}")) {
      shop.store(order("o1", at("10:00")), order("o2", at("10:00")), payment("o1", at("10:02")));
      shop.store(order("o3", at("11:00")));
      reconcile(shop, "run-1", at("10:00"));

      assertThat(FeedCorrections.publish(shop.config())).isOne();
      assertThat(FeedCorrections.publish(shop.config())).isZero();
      reconcile(shop, "run-2", at("11:00"));
      assertThat(FeedCorrections.publish(shop.config())).isOne();

      assertThat(topic.history("order_metrics", "orders", "paid_orders", "final", "reconciled_by"))
          .containsExactly("2,1,true,run-1", "1,0,true,run-2");
      assertThat(topic.history("payments_5min", "window_start", "payments"))
          .containsExactly(at("10:00") + ",1");
    }
  }

  private static void reconcile(Shop shop, String run, long hour) {
    var row = new Correction(run, hour, hour, Changes.NONE, Changes.NONE, 0, 0, 0, 0, 0, false);
    shop.append(shop.warehouse().corrections(), List.of(row));
  }
}
