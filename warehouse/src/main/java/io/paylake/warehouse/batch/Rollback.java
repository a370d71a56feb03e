package io.paylake.warehouse.batch;

import io.paylake.common.PaylakeException;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes back a run and every later one by reversing their snapshots' changes, so that what the
 * stream has appended meanwhile stays. It can be repeated after a crash of its own.
 */
public final class Rollback {
  /** The run to roll back before any other work. */
  public static final String UNFINISHED = "paylake.unfinished-run";

  /** Present when the records that the run queued are to go too. */
  public static final String UNDOING = "paylake.undoing";

  /** The order of a run's commits. Late records come last, so none shows as applied too soon. */
  public static final List<TableName> COMMIT_ORDER =
      List.of(
          TableName.REJECTS,
          TableName.PAYMENTS,
          TableName.ORDERS,
          TableName.ORDER_METRICS,
          TableName.LATE_RECORDS);

  /** The number of the last run that left no way back, as an erasure does. */
  public static final String POINT_OF_NO_RETURN = "paylake.point-of-no-return";

  private static final String QUEUE = "queue";

  private final Warehouse warehouse;
  private final BatchLock lock;
  private final RunId run;
  private final boolean undoing;

  private Rollback(Warehouse warehouse, BatchLock lock, RunId run, boolean undoing) {
    this.warehouse = warehouse;
    this.lock = lock;
    this.run = run;
    this.undoing = undoing;
  }

  /** Marks a commit that queues records. Such a commit outlives its run's crash. */
  public static GuardedCommit queueing(GuardedCommit commit) {
    return commit.describe(BatchLock.STEP, QUEUE);
  }

  /** Returns the run that is committing now or that died while it did, if there is one. */
  public static @Nullable RunId unfinished(Warehouse warehouse) {
    String run = warehouse.corrections().refresh().property(UNFINISHED);
    return run == null ? null : RunId.parse(run);
  }

  public static void recover(Warehouse warehouse, BatchLock lock, RunId run) {
    new Rollback(warehouse, lock, run, warehouse.corrections().property(UNDOING) != null).apply();
  }

  /**
   * Puts the tables back as they were before a finished run, apart from the stream's appends.
   *
   * @param holdStream keeps the stream stopped, which the undo of some restates needs
   */
  public static void undo(Warehouse warehouse, BatchLock lock, RunId run, Runnable holdStream) {
    var rollback = new Rollback(warehouse, lock, run, true);
    if (run.number() >= lock.run().number()) {
      throw new PaylakeException(
          "There is no %s. Take a run from corrections.run_id.".formatted(run));
    }
    String erasure = warehouse.corrections().property(POINT_OF_NO_RETURN);
    if (erasure != null && run.number() <= Long.parseLong(erasure)) {
      throw new PaylakeException(
          "%s cannot be undone: %s erased a user, and with that all earlier states of the tables."
              .formatted(run, new RunId(Long.parseLong(erasure))));
    }
    String crashed = rollback.start().summary().get(UNFINISHED);
    if (crashed != null) {
      throw new PaylakeException(
          "%s only rolled back %s, which had not finished. Take a run from corrections.run_id."
              .formatted(run, crashed));
    }
    long startedAt = rollback.start().timestampMillis();
    for (TableName name : tables()) {
      rollback.requireReversible(warehouse.table(name).refresh(), startedAt);
    }
    rollback.requireStreamUnmoved(holdStream);
    lock.newCommit(warehouse.corrections()).set(UNFINISHED, "" + run).set(UNDOING, "").commit();
    rollback.apply();
  }

  /**
   * Returns the restates to undo that affected the stream. Any other has at most added a dimension,
   * which may stay.
   */
  private List<Restatement> takeovers() {
    return Restatement.in(warehouse.corrections()).stream()
        .filter(each -> each.run().number() >= run.number() && each.streamAt() != null)
        .toList();
  }

  private void requireStreamUnmoved(Runnable holdStream) {
    List<Restatement> takeovers = takeovers();
    if (!takeovers.isEmpty()) {
      holdStream.run();
      if (!Restatement.streamPosition(warehouse).equals(takeovers.get(0).streamAt())) {
        throw new PaylakeException(
            ("%s cannot be undone, because the stream has gone on from what %s restated. Change the configuration"
                    + " back, and run \"paylake restate\".")
                .formatted(run, takeovers.get(0).run()));
      }
    }
  }

  private static List<TableName> tables() {
    List<TableName> tables = new ArrayList<>(List.of(TableName.CORRECTIONS));
    COMMIT_ORDER.forEach(table -> tables.add(1, table));
    return tables;
  }

  private void apply() {
    for (TableName name : tables()) {
      // This shuts out a replaced run that is still alive, before its changes are listed.
      lock.newCommit(warehouse.table(name)).commit();
      reverse(warehouse.table(name).refresh());
    }
    GuardedCommit done = lock.newCommit(warehouse.corrections()).remove(UNFINISHED).remove(UNDOING);
    if (undoing) {
      stateIn(warehouse.corrections().iceberg().properties()).keySet().forEach(done::remove);
      stateIn(start().summary()).forEach(done::set);
      takeovers().stream()
          .findFirst()
          .ifPresent(
              first -> done.set(Restatement.SETTINGS_TO_ADOPT, first.former().toJson().toString()));
    }
    done.commit();
    warehouse.adoptRestatedSettings();
  }

  private void reverse(TypedTable<?> table) {
    Map<String, DataFile> toRemove = new HashMap<>();
    Map<String, DataFile> toRestore = new HashMap<>();
    Map<String, String> properties = new HashMap<>();
    for (Snapshot snapshot : sinceRun(table.iceberg())) {
      if (runOf(snapshot) == null && !snapshot.operation().equals(DataOperations.REPLACE)) {
        continue;
      }
      properties.putAll(GuardedCommit.formerProperties(snapshot));
      var changes = SnapshotChanges.builderFor(table.iceberg()).snapshot(snapshot).build();
      changes.addedDataFiles().forEach(file -> move(file, toRestore, toRemove));
      removedBy(snapshot, changes, table).forEach(file -> move(file, toRemove, toRestore));
    }
    if (toRemove.isEmpty() && toRestore.isEmpty()) {
      return;
    }
    try {
      toRestore.keySet().forEach(location -> requireFile(table, location));
      GuardedCommit commit = lock.newCommit(table);
      properties.forEach(commit::setReversibly);
      commit.commit(
          guarded -> {
            OverwriteFiles overwrite =
                guarded
                    .newOverwrite()
                    .validateFromSnapshot(guarded.currentSnapshot().snapshotId())
                    .validateNoConflictingDeletes();
            toRemove.values().forEach(overwrite::deleteFile);
            toRestore.values().forEach(overwrite::addFile);
            return overwrite;
          });
    } catch (ValidationException e) {
      throw new PaylakeException(
          ("%s cannot be rolled back, because another engine has changed its files in %s. Roll"
                  + " that change back, and run reconcile again.")
              .formatted(run, table.name().label()),
          e);
    }
  }

  /** Takes the files from the parent snapshot, since the list of changes drops their statistics. */
  private List<DataFile> removedBy(
      Snapshot snapshot, SnapshotChanges changes, TypedTable<?> table) {
    Set<String> removed = new HashSet<>();
    changes.removedDataFiles().forEach(file -> removed.add(file.location()));
    if (removed.isEmpty()) {
      return List.of();
    }
    Snapshot parent = table.iceberg().snapshot(snapshot.parentId());
    if (parent == null) {
      throw tooOld();
    }
    return table.files(parent, Expressions.alwaysTrue()).stream()
        .filter(file -> removed.contains(file.location()))
        .toList();
  }

  private void requireFile(TypedTable<?> table, String location) {
    if (!table.iceberg().io().newInputFile(location).exists()) {
      throw new PaylakeException(
          "%s cannot be rolled back, because %s has been deleted. Restore it from a backup."
              .formatted(run, location));
    }
  }

  private static void move(DataFile file, Map<String, DataFile> from, Map<String, DataFile> to) {
    if (from.remove(file.location()) == null) {
      to.put(file.location(), file);
    }
  }

  /** Returns the snapshots from the newest back to the first that is to be taken back. */
  private List<Snapshot> sinceRun(Table table) {
    List<Snapshot> snapshots = new ArrayList<>();
    int count = 0;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      snapshots.add(snapshot);
      RunId maker = runOf(snapshot);
      boolean kept = !undoing && QUEUE.equals(snapshot.summary().get(BatchLock.STEP));
      if (maker != null && maker.number() >= run.number() && !kept) {
        count = snapshots.size();
      }
    }
    return snapshots.subList(0, count);
  }

  private void requireReversible(TypedTable<?> table, long startedAt) {
    Snapshot oldest = SnapshotUtil.oldestAncestor(table.iceberg());
    if (oldest != null && oldest.parentId() != null && oldest.timestampMillis() > startedAt) {
      throw tooOld();
    }
    for (Snapshot snapshot : sinceRun(table.iceberg())) {
      String operation = snapshot.operation();
      if (runOf(snapshot) == null
          && !List.of(DataOperations.APPEND, DataOperations.REPLACE).contains(operation)) {
        throw new PaylakeException(
            "%s cannot be undone, because another engine has since changed rows of %s."
                .formatted(run, table.name().label()));
      }
    }
  }

  /** Returns the snapshot of {@code corrections} in which the run took the lock. */
  private Snapshot start() {
    for (Snapshot snapshot : warehouse.corrections().iceberg().snapshots()) {
      if (run.equals(runOf(snapshot))
          && BatchLock.ACQUIRE.equals(snapshot.summary().get(BatchLock.STEP))) {
        return snapshot;
      }
    }
    throw tooOld();
  }

  private PaylakeException tooOld() {
    return new PaylakeException(
        "%s can no longer be undone: the snapshots from before it have expired.".formatted(run));
  }

  private static Map<String, String> stateIn(Map<String, String> properties) {
    Map<String, String> state = new HashMap<>(properties);
    state.keySet().removeIf(key -> !key.startsWith(BatchLock.STATE));
    return state;
  }

  private static @Nullable RunId runOf(Snapshot snapshot) {
    String run = snapshot.summary().get(RunId.SUMMARY);
    return run == null ? null : RunId.parse(run);
  }
}
