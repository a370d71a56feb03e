package io.paylake.warehouse;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Money;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.BatchObstacles;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.upkeep.Upkeep;
import io.paylake.warehouse.views.UnmatchedPayments;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionStatsHandler;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Another engine changes the tables, and paylake either goes on rightly or refuses before it
 * writes.
 */
@Tag("slow")
class ForeignChangesTest {
  private static final long NOW = System.currentTimeMillis();
  private static final long NEXT_YEAR = NOW + 365 * Times.DAY;

  private Shop shop;
  private OtherEngine orders;

  @BeforeEach
  void fill(@TempDir Path folder) {
    shop = new Shop(folder);
    shop.store(order("a", at("10:00")), payment("a", at("10:01"))).progress();
    shop.store(order("b", at("10:02")), payment("b", at("10:03"))).progress();
    orders = new OtherEngine(shop.warehouse().load(TableName.ORDERS));
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void aWidenedAmountIsReadFromAndWrittenBesideTheOtherEnginesFiles() throws IOException {
    List<Verdict> expected = shop.warehouse().orders().rows();
    orders.iceberg().updateSchema().updateColumn("amount", Types.DecimalType.of(30, 4)).commit();
    orders.rewrite(row -> {});

    assertThat(obstacles()).isEmpty();
    assertThat(upkeep(NOW).filesCompacted()).isPositive();
    assertThat(orders.files()).hasSize(1);
    List<Object> amounts = new ArrayList<>();
    orders.rewrite(row -> amounts.add(row.getField("amount")));
    assertThat(amounts)
        .isEqualTo(expected.stream().map(row -> Money.toDecimal(row.order().amount())).toList());
    assertThat(shop.warehouse().load(TableName.ORDERS).rows())
        .map(Verdict.class::cast)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aPartitionOnAnotherColumnIsRefusedUntilItIsChangedBack() {
    orders
        .iceberg()
        .updateSpec()
        .removeField("order_time_day")
        .addField(Expressions.day("pay_time"))
        .commit();

    assertRefused("orders is partitioned by day(pay_time)");
    assertThatThrownBy(() -> shop.warehouse().orders().refresh().newWriter())
        .hasMessageContaining("day(order_time)");

    orders
        .iceberg()
        .updateSpec()
        .removeField("pay_time_day")
        .addField(Expressions.day("order_time"))
        .commit();
    assertThat(obstacles()).isEmpty();
    assertThat(upkeep(NOW).filesCompacted()).isPositive();
  }

  @Test
  void aRequiredColumnAlsoStopsTheFilesThatARunningStreamHasWritten() {
    var table = shop.warehouse().orders();
    List<DataFile> written = table.write(table.rows());
    orders
        .iceberg()
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("tier", Types.StringType.get())
        .commit();

    assertRefused("required column tier");
    assertThatThrownBy(() -> table.newCommit().append(written))
        .hasMessageContaining("required column tier");
    assertThat(orders.files()).hasSize(2);
  }

  @Test
  void aColumnThatWasDroppedAndAddedAgainIsRefusedAndCanBeRestoredWithItsValues() {
    List<Verdict> expected = shop.warehouse().orders().rows();
    orders.iceberg().updateSchema().deleteColumn("amount").deleteColumn("user_id").commit();
    orders
        .iceberg()
        .updateSchema()
        .addColumn("amount", Types.DoubleType.get())
        .addColumn("user_id", Types.StringType.get())
        .commit();

    assertThatThrownBy(() -> Warehouse.openForWriting(shop.config()))
        .hasMessageContainingAll("lost its column amount", "lost its column user_id");
    assertThat(Warehouse.restoreColumns(shop.config()))
        .containsExactly("orders.user_id", "orders.amount");
    assertThat(obstacles()).isEmpty();
    assertThat(shop.warehouse().load(TableName.ORDERS).rows())
        .map(Verdict.class::cast)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aForeignColumnStopsRewritesOnlyWhileItHasValues() throws IOException {
    orders.iceberg().updateSchema().addColumn("note", Types.StringType.get()).commit();
    orders.rewrite(row -> {});
    assertThat(obstacles()).isEmpty();

    orders.rewrite(row -> row.setField("note", "checked"));
    assertThat(obstacles())
        .singleElement()
        .asString()
        .contains("ALTER TABLE orders DROP COLUMN note");
    assertThatThrownBy(() -> upkeep(NOW)).hasMessageContaining("values in the column note");
    assertThat(orders.files()).hasSize(2);
    assertThat(shop.warehouse().payments().refresh().files(Expressions.alwaysTrue())).hasSize(1);

    orders.iceberg().updateSchema().deleteColumn("note").commit();
    upkeep(NOW);
    assertThat(orders.files()).hasSize(1);
  }

  @Test
  void partitionStatisticsAreNotOrphans() throws IOException {
    upkeep(NOW);
    var statistics = PartitionStatsHandler.computeAndWriteStatsFile(orders.iceberg());
    orders.iceberg().updatePartitionStatistics().setPartitionStatistics(statistics).commit();
    Path file = aged(LocalFileIO.pathOf(statistics.path()));

    upkeep(NEXT_YEAR);

    assertThat(file).exists();
  }

  @Test
  void deleteFilesStopOnlyTheRewritesOfTheirOwnTable() throws IOException {
    Path deletes = aged(orders.addDeleteFile());
    Path orphan = aged(Files.createFile(deletes.resolveSibling("orphan.parquet")));

    assertThatThrownBy(() -> upkeep(NEXT_YEAR))
        .hasMessageContaining("rewrite_data_files(table => 'paylake.paylake.orders'");

    assertThat(obstacles()).singleElement().asString().contains("orders has delete files");
    assertThat(orders.files()).hasSize(2);
    assertThat(orders.iceberg().snapshots()).hasSize(1);
    assertThat(deletes).exists();
    assertThat(orphan).doesNotExist();
    assertThat(shop.warehouse().payments().refresh().files(Expressions.alwaysTrue())).hasSize(1);
  }

  @Test
  void theStreamCanStillReadItsOwnProgressUnderDeleteFiles() throws IOException {
    new OtherEngine(shop.warehouse().progress()).addDeleteFile();
    orders.addDeleteFile();

    StreamStatus status = StreamStatus.read(shop.warehouse());

    assertThat(status.latest()).hasSize(2);
    assertThat(FreshStart.plan(shop.warehouse(), status).earliestTime()).isEqualTo(at("10:00"));
    assertThat(UnmatchedPayments.in(shop.warehouse())).isEmpty();
  }

  @Test
  void aCatalogWithoutHistoryGivesTheCurrentRowsAndNotNone() throws IOException {
    shop.store(order("unfinished", at("10:04")));
    orders.hideHistory();

    var pinned = WarehouseSnapshot.of(shop.warehouse(), Set.of(TableName.ORDERS));
    var earlier = WarehouseSnapshot.of(shop.warehouse(), Set.of(TableName.ORDERS), NOW - Times.DAY);

    assertThat(pinned.files(TableName.ORDERS, Expressions.alwaysTrue())).hasSize(3);
    assertThat(pinned.isAhead(TableName.ORDERS)).isTrue();
    assertThatThrownBy(() -> earlier.snapshot(TableName.ORDERS))
        .hasMessageContaining("the catalog does not show it");
  }

  private void assertRefused(String reason) {
    assertThat(shop.warehouse().isSetUp()).isFalse();
    assertThatThrownBy(() -> Warehouse.openForWriting(shop.config())).hasMessageContaining(reason);
    assertThat(obstacles()).singleElement().asString().contains(reason);
  }

  private List<String> obstacles() {
    return BatchObstacles.in(shop.warehouse(), NOW);
  }

  private Upkeep.Result upkeep(long now) {
    try (Warehouse warehouse = Warehouse.openForWriting(shop.config());
        var lock = BatchLock.acquire(warehouse, NOW)) {
      return Upkeep.run(warehouse, shop.config(), lock, now);
    }
  }

  private static Path aged(Path file) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.fromMillis(NOW - 9 * Times.DAY));
  }

  @Test
  void aTasksCopyOfATableWritesAndReadsWithoutTheMetadataFileThatItWasMadeFrom() {
    var table = shop.warehouse().orders();
    List<Verdict> rows = table.rows();
    TypedTable<Verdict> copy =
        SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(table));
    table
        .iceberg()
        .io()
        .deleteFile(
            ((HasTableOperations) table.iceberg()).operations().current().metadataFileLocation());

    List<Verdict> read = new ArrayList<>();
    copy.read(copy.write(rows).get(0), Selection.ALL, read::add);

    assertThat(read).isEqualTo(rows);
  }
}
