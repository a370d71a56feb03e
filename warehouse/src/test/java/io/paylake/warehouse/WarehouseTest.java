package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.paylake.common.Dimensions;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.table.Seal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
  @TempDir Path folder;

  @Test
  void readerCreatesNothing() {
    assertThatThrownBy(() -> Warehouse.open(Configs.in(folder)))
        .hasMessageContaining("There is no warehouse");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void concurrentCreatorsShareOneWarehouse() {
    var creators =
        Stream.generate(
                () ->
                    CompletableFuture.runAsync(
                        () -> store(Configs.in(folder), order("o", at("10:00"))),
                        task -> new Thread(task).start()))
            .limit(4)
            .toList();
    creators.forEach(CompletableFuture::join);

    try (Warehouse warehouse = Warehouse.open(Configs.in(folder))) {
      assertThat(warehouse.orders().rows()).hasSize(4);
    }
  }

  @Test
  void creationThatStoppedHalfwayIsFinishedByTheNextWriter() {
    Config config = Configs.in(folder);
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      warehouse.seals().newCommit().remove(WarehouseSetup.COMPLETE).commit();
      warehouse.catalog().dropTable(WarehouseSetup.identifier(config, TableName.ORDERS));
    }
    assertThat(Warehouse.find(config)).isEmpty();

    store(config, order("o", at("10:00")));
    Warehouse.open(config).close();
  }

  @Test
  void settingsMayChangeOnlyUntilSomethingIsStored() {
    Warehouse.openForWriting(Configs.withDimensions(folder, "[old]", "window: 5m")).close();
    String yaml =
        """
        orders: {files: o.csv, dimensions: [region]}
        payments: {files: p.csv}
        warehouse: {path: warehouse, partition: hour}
        """;
    Config hourly = Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
    store(hourly, order("o", at("10:00")));

    try (Warehouse warehouse = Warehouse.open(Configs.in(folder))) {
      assertThat(warehouse.orders().partitionMillis()).isEqualTo(Times.HOUR);
      assertThat(warehouse.orders().iceberg().schema().findField("old")).isNull();
      assertThat(warehouse.orders().rows(at("10:00"), at("11:00"))).hasSize(1);
    }
    assertThatThrownBy(() -> Warehouse.openForWriting(Configs.in(folder, "window: 5m")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(
            "window is 5m, but the data was stored with 10m", "dimensions", "paylake restate");
  }

  @Test
  void dimensionAddedAtTheEndEvolvesTheSchema() {
    Order before =
        new Order("a", null, 1, null, Dimensions.of("north"), at("10:00"), Version.EVENT);
    Order after =
        new Order("b", null, 1, null, Dimensions.of("south", "web"), at("10:00"), Version.EVENT);
    store(Configs.withDimensions(folder, "[region]"), before);
    store(Configs.withDimensions(folder, "[region, channel]"), after);

    try (Warehouse warehouse = Warehouse.open(Configs.in(folder))) {
      assertThat(warehouse.orders().rows()).map(row -> row.order()).containsOnly(before, after);
    }
    assertThatThrownBy(
            () -> Warehouse.openForWriting(Configs.withDimensions(folder, "[channel, region]")))
        .hasMessageContaining("orders.dimensions");
  }

  @Test
  void aDimensionOfAnEarlierFormatMakesWayForANewColumnAndKeepsItsValues() {
    Order order = new Order("a", null, 1, null, Dimensions.of("won"), at("10:00"), Version.EVENT);
    Config renamed = Configs.withDimensions(folder, "{source_outcome: outcome}");
    store(renamed, order);
    try (Warehouse earlier = Warehouse.open(renamed)) {
      earlier.orders().iceberg().updateSchema().deleteColumn("outcome").commit();
      for (TypedTable<?> table : List.of(earlier.orders(), earlier.metrics())) {
        table.iceberg().updateSchema().renameColumn("source_outcome", "outcome").commit();
      }
      earlier
          .seals()
          .newCommit()
          .set(WarehouseSetup.VERSION, "1")
          .set("paylake.setting.orders.dimensions", "[\"outcome\"]")
          .commit();
    }

    assertThatThrownBy(() -> Warehouse.openForWriting(Configs.withDimensions(folder, "[outcome]")))
        .hasMessageContaining("{source_outcome: outcome}");
    try (Warehouse upgraded = Warehouse.openForWriting(renamed)) {
      assertThat(upgraded.orders().rows())
          .map(Verdict::order, Verdict::outcome)
          .containsExactly(tuple(order, null));
    }
  }

  @Test
  void newerFormatIsRefused() {
    try (Warehouse warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      warehouse.seals().newCommit().set(WarehouseSetup.VERSION, "99").commit();
    }
    assertThatThrownBy(() -> Warehouse.open(Configs.in(folder))).hasMessageContaining("version 99");
    assertThatThrownBy(() -> Warehouse.openForWriting(Configs.in(folder)))
        .hasMessageContaining("version 99");
  }

  @Test
  void copyIsRefusedSinceItWouldWriteIntoTheOriginal() throws IOException {
    Warehouse.openForWriting(Configs.in(folder)).close();
    Path copy = Files.createDirectories(folder.resolve("copy/warehouse"));
    Files.copy(folder.resolve("warehouse/catalog.db"), copy.resolve("catalog.db"));

    assertThatThrownBy(() -> Warehouse.openForWriting(Configs.in(copy.getParent())))
        .hasMessageContaining("moved or copied");
  }

  @Test
  void guardSeesACommitThatSlippedInBeforeTheRetry() {
    try (Warehouse first = Warehouse.openForWriting(Configs.in(folder));
        Warehouse second = Warehouse.open(Configs.in(folder))) {
      var once = new AtomicBoolean();
      GuardedCommit commit =
          first
              .orders()
              .newCommit()
              .set("owner", "first")
              .require(
                  properties -> {
                    if (properties.containsKey("owner")) {
                      throw new PaylakeException("taken");
                    }
                    if (!once.getAndSet(true)) {
                      second.orders().newCommit().set("owner", "second").commit();
                    }
                  });
      var files =
          first.orders().write(List.of(Rules.DEFAULT.judge(order("o", at("10:00")), List.of())));

      assertThatThrownBy(() -> commit.append(files)).hasMessage("taken");
      assertThat(first.orders().refresh().property("owner")).isEqualTo("second");
      assertThat(first.orders().rows()).isEmpty();
    }
  }

  @Test
  void frontierOnlyAdvancesAndSealsEachHourOnce() {
    try (Warehouse warehouse = Warehouse.openForWriting(Configs.in(folder))) {
      for (String target : List.of("11:00", "10:00", "13:00")) {
        warehouse
            .frontier()
            .advance(
                at(target),
                at("09:30"),
                hour -> new Seal(hour, 0, 1, Map.of(), Set.of()),
                warehouse.seals().newCommit());
      }
      assertThat(warehouse.frontier().read()).isEqualTo(at("13:00"));
      assertThat(warehouse.seals().rows())
          .map(Seal::hour)
          .containsExactlyInAnyOrder(at("09:00"), at("10:00"), at("11:00"), at("12:00"));
    }
  }

  private static void store(Config config, Order order) {
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      var orders = warehouse.orders();
      orders.newCommit().append(orders.write(List.of(config.rules().judge(order, List.of()))));
    }
  }
}
