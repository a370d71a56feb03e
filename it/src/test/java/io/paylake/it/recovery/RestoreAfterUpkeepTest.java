package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.upkeep.Upkeep;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RestoreAfterUpkeepTest {
  private static final long NOW = System.currentTimeMillis();

  @TempDir Path folder;

  @Test
  void savepointRestoresAfterTheHardestUpkeep() {
    var pipeline =
        Pipeline.onFiles(folder)
            .set(
                "retention",
                "{snapshots: 0, most-snapshots: 1, orphans: 1d, late-records: 0, progress: 0}")
            .send(order("old", at("07:00")), order("open", at("10:00")), payment("x", at("10:00")));
    pipeline.ok("run", "--once");
    pipeline.send(order("late", at("07:30")), payment("old", at("07:05"))).ok("run", "--once");
    pipeline.ok("reconcile");
    try (Warehouse warehouse = Warehouse.open(pipeline.config());
        var lock = BatchLock.acquire(warehouse, NOW)) {
      Upkeep.Result result = Upkeep.run(warehouse, pipeline.config(), lock, NOW + 999 * Times.DAY);
      assertThat(result.rowsAgedOut()).isGreaterThanOrEqualTo(4);
      assertThat(warehouse.orders().iceberg().snapshots()).hasSize(1);
    }

    pipeline.send(payment("open", at("10:05"))).ok("run", "--drain");

    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("late,false", "old,true", "open,true");
    assertThat(pipeline.ok("verify").out()).contains("3 of 3 orders");
  }
}
