package io.paylake.warehouse.upkeep;

import io.paylake.common.config.RetentionConfig;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.stream.CommitMark;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires a table's old snapshots, and deletes the files that only they name. The stream's marks
 * are table properties, and a restore needs no snapshot.
 *
 * @param finished the stream's last commit that reached {@code progress}
 */
record SnapshotExpiry(
    TypedTable<?> table, long finished, RetentionConfig retention, BatchLock lock, long now) {

  private static final long NO_SNAPSHOT = -1;

  /** Returns the number of snapshots that expired. */
  long run() {
    Table iceberg = table.iceberg();
    List<Snapshot> newestFirst = new ArrayList<>();
    SnapshotUtil.currentAncestors(iceberg).forEach(newestFirst::add);
    int kept = countToKeep(newestFirst);
    if (kept >= newestFirst.size() || !OrphanFiles.mayDeleteFiles(iceberg)) {
      return 0;
    }
    // By time and not by count, since the stream may have added snapshots by now.
    expireOlderThan(
        newestFirst.get(kept - 1).timestampMillis(), lock.newCommit(table).guardedTable());
    return newestFirst.stream().filter(each -> iceberg.snapshot(each.snapshotId()) == null).count();
  }

  /**
   * Left to itself, Iceberg deletes every file that an expired snapshot removed, even one that a
   * rollback of an earlier paylake has since put back. Once a snapshot is named, it deletes only
   * the files that no other snapshot reaches.
   */
  static void expireOlderThan(long time, Table table) {
    table
        .expireSnapshots()
        .expireOlderThan(time)
        .retainLast(1)
        .expireSnapshotId(NO_SNAPSHOT)
        .commit();
  }

  /** A snapshot is needed for as long as the commit that replaced it is. */
  private int countToKeep(List<Snapshot> newestFirst) {
    int kept = 1;
    for (int index = 0; index < newestFirst.size(); index++) {
      Snapshot snapshot = newestFirst.get(index);
      boolean young = now - snapshot.timestampMillis() < retention.snapshotsMillis();
      // An undo starts from before this run's commits, and a reader from before an unfinished one.
      boolean undoable = lock.run().toString().equals(snapshot.summary().get(RunId.SUMMARY));
      if ((young && (undoable || index + 1 < retention.mostSnapshots()))
          || CommitMark.sequenceIn(snapshot.summary()) > finished) {
        kept = index + 2;
      }
    }
    return kept;
  }
}
