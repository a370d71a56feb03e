package io.paylake.warehouse.upkeep;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
  private static final long NOW = System.currentTimeMillis();

  @TempDir Path folder;

  private static Upkeep.Result upkeep(Shop shop, long now) {
    try (Warehouse warehouse = Warehouse.open(shop.config());
        var lock = BatchLock.acquire(warehouse, NOW)) {
      return Upkeep.run(warehouse, shop.config(), lock, now);
    }
  }

  private static List<DataFile> files(TypedTable<?> table) {
    return table.refresh().files(Expressions.alwaysTrue());
  }

  @Test
  void aDayOfSmallCommitsBecomesOneSortedFileBesideAStream() throws IOException {
    try (var shop = new Shop(folder, "[]", "retention: {most-snapshots: 20}")) {
      var payments = shop.warehouse().payments();
      for (int minute = 0; minute < 1440; minute += 20) {
        List<DataFile> small = new ArrayList<>();
        for (int each = minute + 19; each >= minute; each--) {
          var payment = payment("o" + each, at("00:00") + each * Times.MINUTE);
          small.addAll(payments.write(List.of(new PaymentRow(payment, null))));
        }
        payments.newCommit().append(small);
      }

      var running = CompletableFuture.supplyAsync(() -> upkeep(shop, NOW));
      int appended = 0;
      while (!running.isDone() && appended < 15) {
        shop.store(payment("live" + appended++, at("23:59:30"))).progress();
      }
      assertThat(running.join().filesCompacted()).isGreaterThanOrEqualTo(1440);
      upkeep(shop, NOW);

      assertThat(files(payments)).hasSize(1);
      List<PaymentRow> rows = new ArrayList<>();
      payments.read(files(payments).get(0), Selection.ALL, rows::add);
      assertThat(rows).hasSize(1440 + appended).doesNotHaveDuplicates();
      assertThat(rows.stream().map(row -> row.payment().time()).toList()).isSorted();
      assertThat(payments.iceberg().snapshots()).hasSizeBetween(20, 22);
      try (var metadata = Files.list(Path.of(payments.iceberg().location(), "metadata"))) {
        // The table keeps 21. Each lost race to commit leaves one more, until it is an orphan.
        assertThat(metadata.filter(file -> file.toString().endsWith(".json")).count())
            .isLessThan(60);
      }
      assertThat(payments.iceberg().currentSnapshot().allManifests(payments.iceberg().io()))
          .hasSizeLessThanOrEqualTo(17);
      assertThat(upkeep(shop, NOW)).isEqualTo(Upkeep.Result.NONE);
    }
  }

  @Test
  void aFileThatARollbackPutBackOutlivesTheSnapshotThatRemovedIt() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("10:00"))).progress();
      var orders = shop.warehouse().orders();
      DataFile file = files(orders).get(0);
      orders.newCommit().commit(table -> table.newOverwrite().deleteFile(file));
      orders.newCommit().append(List.of(file));
      orders.newCommit().commit();

      assertThat(upkeep(shop, NOW + 30 * Times.DAY).snapshotsExpired()).isPositive();

      assertThat(orders.refresh().rows()).hasSize(1);
    }
  }

  @Test
  void agesOutLogsButKeepsFactsRejectsPendingRecordsAndTheTotals() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("10:00"))).reject(Input.ORDERS).progress();
      shop.late(order("pending", at("09:00"))).progress().seal(at("10:00"), at("10:00"));
      var position = new SourcePosition("file", 1, Times.NONE);
      var loaded = new LateRecord(order("a", at("10:00")), LateRecord.Origin.LOAD, 0, position);
      var late = shop.warehouse().lateRecords();
      late.newCommit().append(late.write(List.of(new LateRow(loaded, NOW, "run"))));

      assertThat(upkeep(shop, NOW + 6 * Times.DAY).rowsAgedOut()).isZero();
      assertThat(upkeep(shop, NOW + 999 * Times.DAY).rowsAgedOut()).isEqualTo(3);

      var warehouse = shop.warehouse();
      assertThat(late.refresh().rows())
          .map(row -> row.late().fact().orderId())
          .containsExactly("pending");
      assertThat(warehouse.progress().refresh().rows())
          .map(ProgressRow::sequence)
          .containsExactly(2L, 2L);
      assertThat(warehouse.orders().refresh().rows()).hasSize(1);
      assertThat(warehouse.rejects().refresh().rows()).hasSize(1);
    }
  }

  @Test
  void factsAndRejectsGoWhenAsked() {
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

      var warehouse = shop.warehouse();
      assertThat(warehouse.orders().refresh().rows())
          .map(row -> row.order().orderId())
          .containsExactly("first");
      assertThat(warehouse.payments().refresh().rows())
          .map(row -> row.payment().orderId())
          .containsExactly("first");
      assertThat(warehouse.rejects().refresh().rows()).isEmpty();
    }
  }

  @Test
  void removesOldOrphansButNotWhatAStoppedStreamMayStillCommit() throws IOException {
    try (var shop = new Shop(folder)) {
      shop.store(payment("a", at("10:00"))).progress();
      var payments = shop.warehouse().payments();
      var row = List.of(new PaymentRow(payment("b", at("10:01")), null));
      Path live = LocalFileIO.pathOf(files(payments).get(0).location());
      Path lost = LocalFileIO.pathOf(payments.write(row).get(0).location());
      Path checkpointed = LocalFileIO.pathOf(payments.write(row).get(0).location());
      Path foreign = Files.createFile(live.resolveSibling("notes.txt"));
      for (Path file : List.of(live, lost, foreign)) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(NOW - 2 * Times.DAY));
      }

      assertThat(upkeep(shop, NOW).orphansRemoved()).isZero();
      assertThat(upkeep(shop, NOW + 365 * Times.DAY).orphansRemoved()).isEqualTo(1);

      assertThat(lost).doesNotExist();
      assertThat(List.of(live, checkpointed, foreign)).allMatch(Files::exists);
    }
  }

  @Test
  void aRunThatWasReplacedChangesNothingWhenItWakesUp() throws IOException {
    try (var shop = new Shop(folder)) {
      shop.store(payment("a", at("10:00"))).progress().store(payment("b", at("10:01"))).progress();
      var payments = shop.warehouse().payments();
      Path orphan = LocalFileIO.pathOf(payments.write(payments.rows()).get(0).location());
      Files.setLastModifiedTime(orphan, FileTime.fromMillis(NOW - 9 * Times.DAY));

      try (var stalled = BatchLock.acquire(shop.warehouse(), NOW)) {
        BatchLock.acquire(shop.warehouse(), NOW + Times.HOUR).close();
        List<String> before = metadataFiles(shop);

        assertThatThrownBy(
                () -> Upkeep.run(shop.warehouse(), shop.config(), stalled, NOW + 99 * Times.DAY))
            .hasMessageContaining("run-1 lost its lock to run-2");

        assertThat(metadataFiles(shop)).isEqualTo(before);
        assertThat(orphan).exists();
      }
    }
  }

  private static List<String> metadataFiles(Shop shop) {
    return Stream.of(TableName.values())
        .map(name -> (HasTableOperations) shop.warehouse().load(name).iceberg())
        .map(table -> table.operations().current().metadataFileLocation())
        .toList();
  }

  @Test
  void suspectHourGetsItsSuccessMarkerOnlyOnceCleared() {
    try (var shop = new Shop(folder, "[]", "warehouse: {path: warehouse, success-markers: true}")) {
      shop.progress()
          .seal(at("09:00"), at("09:00"))
          .seal(at("10:00"), at("10:00"), Flag.SUSPECT)
          .seal(at("11:00"), at("11:00"));
      Path sealed = folder.resolve("warehouse/paylake/seals/sealed");

      upkeep(shop, NOW);
      assertThat(sealed.toFile().list()).containsOnly("2026-03-02T09", "2026-03-02T11");

      upkeep(shop.reconciled(at("10:00"), true), NOW);
      assertThat(sealed.resolve("2026-03-02T10/_SUCCESS")).isEmptyFile();
    }
  }

  @Test
  void leavesTheFilesOfAnUnfinishedCommitAlone() {
    try (var shop = new Shop(folder, "[]", "retention: {most-snapshots: 1}")) {
      shop.store(order("a", at("10:00"))).progress().store(order("b", at("10:01"))).progress();
      shop.store(order("unfinished", at("10:02")));

      upkeep(shop, NOW);
      upkeep(shop, NOW);

      assertThat(files(shop.warehouse().table(TableName.ORDERS)))
          .extracting(DataFile::recordCount)
          .containsExactlyInAnyOrder(2L, 1L);
    }
  }
}
