package io.paylake.analytics.verify;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.upkeep.Upkeep;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What upkeep removes or rewrites is no breach: the counts still balance. */
class VerificationAfterUpkeepTest {
  private static final long NOW = System.currentTimeMillis();

  @TempDir Path folder;

  private static Upkeep.Result upkeep(Shop shop, long now) {
    try (Warehouse warehouse = Warehouse.open(shop.config());
        var lock = BatchLock.acquire(warehouse, now)) {
      return Upkeep.run(warehouse, shop.config(), lock, now);
    }
  }

  @Test
  void afterLogsHaveAgedOut() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("10:00"))).reject(Input.ORDERS).progress();
      shop.late(order("pending", at("09:00"))).progress().seal(at("10:00"), at("10:00"));
      var position = new SourcePosition("file", 1, Times.NONE);
      var loaded = new LateRecord(order("a", at("10:00")), LateRecord.Origin.LOAD, 0, position);
      var late = shop.warehouse().lateRecords();
      late.newCommit().append(late.write(List.of(new LateRow(loaded, NOW, "run"))));

      assertThat(upkeep(shop, NOW + 6 * Times.DAY).rowsAgedOut()).isZero();
      assertThat(upkeep(shop, NOW + 999 * Times.DAY).rowsAgedOut()).isEqualTo(3);

      assertVerifies(shop);
    }
  }

  @Test
  void afterFactsAndRejectsHaveAgedOut() {
    long midnight = at("00:00") + Times.DAY;
    try (var shop = new Shop(folder, "[]", "retention: {facts: 1d, rejects: 1d}")) {
      shop.store(
              order("old", at("10:00")),
              payment("old", at("10:01")),
              order("first", midnight),
              payment("first", midnight - 1000))
          .reject(Input.PAYMENTS)
          .progress()
          .seal(at("10:00"), midnight + Times.DAY)
          .reconciled(midnight, false);

      upkeep(shop, NOW + 3 * Times.DAY);

      assertVerifies(shop);
    }
  }

  @Test
  void afterCompactionBesideAnUnfinishedCommit() {
    try (var shop = new Shop(folder, "[]", "retention: {most-snapshots: 1}")) {
      shop.store(order("a", at("10:00"))).progress().store(order("b", at("10:01"))).progress();
      shop.store(order("unfinished", at("10:02")));

      upkeep(shop, NOW);
      upkeep(shop, NOW);

      assertVerifies(shop);
    }
  }

  private static void assertVerifies(Shop shop) {
    Verification result = Verification.of(shop.config(), Times.NONE);
    assertThat(result.passed()).as("%s", result).isTrue();
  }
}
