package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.TakenUpdates;
import io.paylake.warehouse.table.Correction;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Commits a run's files. The run is marked unfinished first, and the last commit, which holds its
 * {@code corrections}, takes the mark away; until then a {@link Rollback} would take it all back.
 */
final class RunCommitter {

  private static final String COUNTED = BatchLock.STATE + "counted-pending";

  private final Warehouse warehouse;
  private final BatchLock lock;
  private final PinnedSnapshots snapshots;
  private final long readyUntil;

  RunCommitter(Warehouse warehouse, BatchLock lock, PinnedSnapshots snapshots, long readyUntil) {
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
   * Commits the job's output. The cursor may move back, when the stream holds payments for hours
   * that a drain had made ready: a record applied now may precede their rows, so they are taken
   * again.
   */
  void commit(
      BatchOutput output,
      List<Correction> corrections,
      long countedPending,
      PerInput<Long> updatesTaken) {
    lock.newCommit(warehouse.corrections()).set(Rollback.UNFINISHED, "" + lock.run()).commit();
    for (TableName name : Rollback.COMMIT_ORDER) {
      TypedTable<?> table = warehouse.table(name);
      List<DataFile> added = output.added(table);
      List<DataFile> removed = output.removed(name).stream().map(snapshots::dataFile).toList();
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
    for (Input input : Input.values()) {
      new TakenUpdates(warehouse.corrections()).add(input, updatesTaken.get(input), last);
    }
    last.remove(Rollback.UNFINISHED)
        .set(BatchLock.RECONCILED_UNTIL, Times.format(readyUntil))
        .set(COUNTED, "" + countedPending)
        .append(warehouse.corrections().write(corrections));
  }

  private OverwriteFiles overwrite(
      Table guarded, TypedTable<?> table, List<DataFile> removed, List<DataFile> added) {
    OverwriteFiles overwrite = guarded.newOverwrite().validateNoConflictingDeletes();
    removed.forEach(overwrite::deleteFile);
    added.forEach(overwrite::addFile);
    Snapshot pinned = snapshots.snapshot(table.name());
    if (pinned != null) {
      overwrite.validateFromSnapshot(pinned.snapshotId());
    }
    if (table.name().isFact()) {
      // The stream keeps appending to later time, which is no conflict.
      String column = table.layout().timeColumn();
      overwrite
          .conflictDetectionFilter(TypedTable.between(column, Long.MIN_VALUE, readyUntil))
          .validateNoConflictingData();
    }
    return overwrite;
  }
}
