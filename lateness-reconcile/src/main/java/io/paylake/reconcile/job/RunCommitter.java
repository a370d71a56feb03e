package io.paylake.reconcile.job;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.views.History;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Commits a run's files. The run is marked unfinished first, and the last commit, which holds its
 * {@code corrections}, takes the mark away; until then a {@link Rollback} would take it all back.
 */
public final class RunCommitter {

  private static final String COUNTED = BatchLock.STATE + "counted-pending";

  private final Warehouse warehouse;
  private final BatchLock lock;
  private final Repair repair;
  private final PinnedSnapshots snapshots;
  private final long readyUntil;

  /** Commits a repair that has nothing but staged changes. */
  public static void commit(
      Warehouse warehouse, BatchLock lock, Repair repair, List<Correction> corrections) {
    new RunCommitter(warehouse, lock, repair, new PinnedSnapshots(repair.staged()), Times.NONE)
        .commit(BatchOutput.NONE, corrections);
  }

  RunCommitter(
      Warehouse warehouse,
      BatchLock lock,
      Repair repair,
      PinnedSnapshots snapshots,
      long readyUntil) {
    this.repair = repair;
    this.warehouse = warehouse;
    this.lock = lock;
    this.snapshots = snapshots;
    this.readyUntil = readyUntil;
  }

  /** Returns the end of the hours that finished runs have taken, or {@link Times#NONE}. */
  static long cursor(Warehouse warehouse) {
    String text = warehouse.corrections().refresh().property(BatchLock.RECONCILED_UNTIL);
    return text == null ? Times.NONE : Instant.parse(text).toEpochMilli();
  }

  /**
   * Returns how many pending payments, just after the cursor, the last run counted for the orders
   * before it. While there are no more, those orders need not be judged again.
   */
  static long countedPending(Warehouse warehouse) {
    String text = warehouse.corrections().property(COUNTED);
    return text == null ? 0 : Long.parseLong(text);
  }

  /**
   * The cursor may move back, when the stream holds payments for hours that a drain had made ready:
   * a record applied now may precede their rows, so they are taken again.
   */
  static void setCursor(long readyUntil, long countedPending, GuardedCommit last) {
    if (readyUntil != Times.NONE) {
      last.set(BatchLock.RECONCILED_UNTIL, Times.format(readyUntil))
          .set(COUNTED, "" + countedPending);
    }
  }

  /** Commits the staged changes and the job's output. */
  void commit(BatchOutput output, List<Correction> corrections) {
    Rollback.COMMIT_ORDER.forEach(name -> requireHistory(name, output));
    Rollback.mark(warehouse, lock, hoursOf(corrections));
    for (TableName name : Rollback.COMMIT_ORDER) {
      TypedTable<?> table = warehouse.table(name);
      StagedChanges staged = repair.staged();
      for (String location : output.removed(name)) {
        staged.remove(
            table,
            Objects.requireNonNullElseGet(
                staged.added(table, location), () -> snapshots.dataFile(location)));
      }
      staged.add(table, output.added(table));
      List<DataFile> added = staged.takeAdded(table);
      List<DataFile> removed = staged.removed(table);
      try {
        if (!added.isEmpty() || !removed.isEmpty()) {
          lock.newCommit(table).commit(guarded -> overwrite(guarded, table, removed, added));
        }
      } catch (ValidationException e) {
        throw new PaylakeException(
            "Something else changed sealed time in %s while reconcile ran. Run reconcile again."
                .formatted(name.label()),
            e);
      }
    }
    GuardedCommit last = lock.newCommit(warehouse.corrections());
    repair.addTo(last, new TakenRecords(warehouse.corrections()));
    Rollback.unmark(last).append(warehouse.corrections().write(corrections));
  }

  /**
   * Iceberg checks an overwrite against all commits since the pinned snapshot. Finding out now that
   * it cannot leaves nothing to roll back.
   */
  private void requireHistory(TableName name, BatchOutput output) {
    TypedTable<?> table = warehouse.table(name);
    Snapshot pinned = snapshots.snapshot(table);
    boolean changes =
        repair.staged().changes(table)
            || !output.removed(name).isEmpty()
            || !output.added(table).isEmpty();
    if (changes && pinned != null && !History.reachesBackTo(pinned, table.refresh().iceberg())) {
      throw new PaylakeException(
          ("Nothing was changed, because the snapshot of %s that this run has read has expired, or the catalog does not show it."
                  + " Run it again. If the catalog shows only the current snapshot, stop the stream meanwhile.")
              .formatted(name.label()));
    }
  }

  private static HourSpan hoursOf(List<Correction> corrections) {
    LongSummaryStatistics hours =
        corrections.stream().mapToLong(Correction::hour).summaryStatistics();
    return corrections.isEmpty()
        ? new HourSpan(0, 0)
        : HourSpan.around(hours.getMin(), hours.getMax());
  }

  private OverwriteFiles overwrite(
      Table guarded, TypedTable<?> table, List<DataFile> removed, List<DataFile> added) {
    OverwriteFiles overwrite = guarded.newOverwrite().validateNoConflictingDeletes();
    removed.forEach(overwrite::deleteFile);
    added.forEach(overwrite::addFile);
    Snapshot pinned = snapshots.snapshot(table);
    if (pinned != null) {
      overwrite.validateFromSnapshot(pinned.snapshotId());
    }
    if (table.name().isFact() && readyUntil != Times.NONE) {
      // The stream keeps appending to later time, which is no conflict.
      String column = table.layout().timeColumn();
      overwrite
          .conflictDetectionFilter(TypedTable.between(column, Long.MIN_VALUE, readyUntil))
          .validateNoConflictingData();
    }
    return overwrite;
  }
}
