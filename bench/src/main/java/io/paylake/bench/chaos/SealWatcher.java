package io.paylake.bench.chaos;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;

/**
 * A reader that relies on seals. It examines every commit to the fact tables: one that is not
 * reconcile's may only add rows, and none in an hour that the reader has already seen sealed. One
 * thread polls; any may read the counts.
 */
final class SealWatcher {
  static final String RECONCILE_MARK = "paylake.run";

  private static final List<TableName> FACTS =
      Stream.of(TableName.values()).filter(TableName::isFact).toList();
  private static final List<TableName> OTHERS =
      List.of(TableName.PROGRESS, TableName.LATE_RECORDS, TableName.CORRECTIONS);

  final AtomicLong polls = new AtomicLong();
  final AtomicLong sealedHours = new AtomicLong();
  final AtomicLong streamCheckpoints = new AtomicLong();
  final AtomicLong streamCommitsChecked = new AtomicLong();
  final AtomicLong reconcileCommits = new AtomicLong();

  /** Those of reconcile's commits that are not to its own log, {@code corrections}. */
  final AtomicLong reconcileRewrites = new AtomicLong();

  private final Warehouse warehouse;
  private final Map<TableName, Long> newestSeen = new EnumMap<>(TableName.class);
  private long frontier = Times.NONE;

  SealWatcher(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  void poll() {
    // Read before the tables, so every commit that the next poll finds was made after these seals.
    long sealed = warehouse.frontier().read();
    if (sealed < frontier) {
      throw new PaylakeException(
          "Sealed time went back from %s to %s."
              .formatted(Times.format(frontier), Times.format(sealed)));
    }
    FACTS.forEach(this::examine);
    OTHERS.forEach(this::examine);
    if (frontier != Times.NONE) {
      sealedHours.addAndGet((sealed - frontier) / Times.HOUR);
    } else if (sealed != Times.NONE) {
      sealedHours.set(warehouse.seals().rows().size());
    }
    frontier = sealed;
    polls.incrementAndGet();
  }

  private void examine(TableName name) {
    TypedTable<?> table = warehouse.table(name).refresh();
    long seen = newestSeen.getOrDefault(name, 0L);
    for (Snapshot commit : table.iceberg().snapshots()) {
      if (commit.sequenceNumber() <= seen) {
        continue;
      }
      newestSeen.merge(name, commit.sequenceNumber(), Math::max);
      if (commit.summary().containsKey(RECONCILE_MARK)) {
        reconcileCommits.incrementAndGet();
        reconcileRewrites.addAndGet(name == TableName.CORRECTIONS ? 0 : 1);
      } else if (name == TableName.PROGRESS) {
        streamCheckpoints.incrementAndGet();
      } else if (FACTS.contains(name)) {
        check(table, commit);
      }
    }
  }

  private void check(TypedTable<?> table, Snapshot commit) {
    String where = "Snapshot " + commit.snapshotId() + " of " + table.name().label();
    if (!commit.operation().equals(DataOperations.APPEND)) {
      throw new PaylakeException(where + " is not reconcile's, yet is no append.");
    }
    for (DataFile file :
        SnapshotChanges.builderFor(table.iceberg()).snapshot(commit).build().addedDataFiles()) {
      if (table.firstTime(file) < frontier) {
        throw new PaylakeException(
            "%s added a row at %s after time was sealed up to %s."
                .formatted(where, Times.format(table.firstTime(file)), Times.format(frontier)));
      }
    }
    streamCommitsChecked.incrementAndGet();
  }
}
