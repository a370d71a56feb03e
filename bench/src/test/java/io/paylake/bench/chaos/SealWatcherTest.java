package io.paylake.bench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.SampleFormat;
import io.paylake.shop.Traffic;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Seal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SealWatcherTest {
  private final Traffic traffic = Traffic.shop().orders(3).build();

  @Test
  void onlyReconcileMayWriteIntoAnHourThatWasSeenSealed(@TempDir Path folder) {
    String yaml = SampleConfig.forFiles(SampleFormat.JSON, traffic);
    Config config = Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      var watcher = new SealWatcher(warehouse);
      append(warehouse, 0, warehouse.orders().newCommit());
      warehouse
          .frontier()
          .advance(
              traffic.start() + Times.HOUR,
              traffic.start(),
              hour -> new Seal(hour, hour, 1, Map.of(), Set.of()),
              warehouse.seals().newCommit());
      watcher.poll();
      append(
          warehouse, 1, warehouse.orders().newCommit().describe(SealWatcher.RECONCILE_MARK, "r"));
      watcher.poll();
      assertThat(watcher.sealedHours).hasValue(1);

      append(warehouse, 2, warehouse.orders().newCommit());

      assertThatThrownBy(watcher::poll).hasMessageContaining("after time was sealed");
    }
  }

  private void append(Warehouse warehouse, int sale, GuardedCommit commit) {
    commit.append(warehouse.orders().write(List.of(traffic.sale(sale).verdict())));
  }
}
