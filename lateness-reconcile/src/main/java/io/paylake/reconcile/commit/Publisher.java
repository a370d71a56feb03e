package io.paylake.reconcile.commit;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.reconcile.job.Outcome;
import io.paylake.reconcile.plan.Pins;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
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
public final class Publisher {
  /** Late records come last, so that none is shown as applied before it is. */
  static final List<TableName> TABLES =
      List.of(
          TableName.REJECTS,
          TableName.PAYMENTS,
          TableName.ORDERS,
          TableName.ORDER_METRICS,
          TableName.LATE_RECORDS);

  public static final String CURSOR = Lease.STATE + "reconciled-until";

  private static final String COUNTED = Lease.STATE + "counted-pending";

  private final Warehouse warehouse;
  private final Lease lease;
  private final Pins pins;
  private final long readyUntil;

  public Publisher(Warehouse warehouse, Lease lease, Pins pins, long readyUntil) {
    this.warehouse = warehouse;
    this.lease = lease;
    this.pins = pins;
    this.readyUntil = readyUntil;
  }

  /** Returns the end of the hours that finished runs have taken, or {@link Times#NONE}. */
  public static long cursor(Warehouse warehouse) {
    String text = warehouse.corrections().refresh().property(CURSOR);
    return text == null ? Times.NONE : Instant.parse(text).toEpochMilli();
  }

  /**
   * Returns how many pending payments, just after the cursor, the last run counted for the orders
   * before it. While there are no more, those orders need not be judged again.
   */
  public static long countedPending(Warehouse warehouse) {
    String text = warehouse.corrections().property(COUNTED);
    return text == null ? 0 : Long.parseLong(text);
  }

  /**
   * Commits the outcome. The cursor may move back, when the stream holds payments for hours that a
   * drain had made ready: a record applied now may precede their rows, so they are taken again.
   */
  public void publish(Outcome outcome, List<Correction> corrections, long countedPending) {
    lease.newCommit(warehouse.corrections()).set(Rollback.UNFINISHED, "" + lease.run()).commit();
    for (TableName name : TABLES) {
      TypedTable<?> table = warehouse.table(name);
      List<DataFile> added = outcome.added(table);
      List<DataFile> removed = outcome.removed(name).stream().map(pins::dataFile).toList();
      try {
        if (!added.isEmpty() || !removed.isEmpty()) {
          lease.newCommit(table).commit(guarded -> overwrite(guarded, table, removed, added));
        }
      } catch (ValidationException e) {
        throw new PaylakeException(
            "Something else changed sealed time in %s while reconcile ran. Run reconcile again."
                .formatted(name.label()),
            e);
      }
    }
    lease
        .newCommit(warehouse.corrections())
        .remove(Rollback.UNFINISHED)
        .set(CURSOR, Times.format(readyUntil))
        .set(COUNTED, "" + countedPending)
        .append(warehouse.corrections().write(corrections));
  }

  private OverwriteFiles overwrite(
      Table guarded, TypedTable<?> table, List<DataFile> removed, List<DataFile> added) {
    OverwriteFiles overwrite = guarded.newOverwrite().validateNoConflictingDeletes();
    removed.forEach(overwrite::deleteFile);
    added.forEach(overwrite::addFile);
    Snapshot pinned = pins.snapshot(table.name());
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
