package io.paylake.warehouse.views;

import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** Tells the start of a table from the end of what its catalog still shows of it. */
public final class History {
  private History() {}

  /**
   * Returns whether earlier snapshots led to this one, and its parent cannot be had. It may have
   * expired. Or the catalog shows only the current snapshot, with no parent id, as Nessie does;
   * then the sequence number gives it away.
   */
  public static boolean breaksOffAt(Snapshot snapshot, Table table) {
    Long parent = snapshot.parentId();
    return parent == null ? snapshot.sequenceNumber() > 1 : table.snapshot(parent) == null;
  }

  /**
   * Returns whether the table shows how it was at a time on the wall clock, and all commits since.
   */
  public static boolean reachesBackTo(long time, Table table) {
    Snapshot oldest = SnapshotUtil.oldestAncestor(table);
    return oldest == null || !breaksOffAt(oldest, table) || oldest.timestampMillis() < time;
  }

  /** Returns whether the table shows all commits that were made on top of a snapshot. */
  public static boolean reachesBackTo(Snapshot earlier, Table table) {
    Snapshot oldest = SnapshotUtil.oldestAncestor(table);
    return oldest == null
        || oldest.sequenceNumber() <= earlier.sequenceNumber()
        || Objects.equals(oldest.parentId(), earlier.snapshotId());
  }
}
