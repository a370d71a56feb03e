package io.paylake.warehouse.batch;

import io.paylake.common.PaylakeException;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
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
          TableName.FAILED_PAYMENTS,
          TableName.PAYMENTS,
          TableName.ATTEMPT_METRICS,
          TableName.ORDERS,
          TableName.ORDER_METRICS,
          TableName.LATE_RECORDS);

  /** The number of the last run that left no way back, as an erasure does. */
  public static final String POINT_OF_NO_RETURN = "paylake.point-of-no-return";

  static final String NO_HISTORY =
      "the snapshots from before it have expired, or the catalog does not show them";

  private static final String QUEUE = "queue";
  private static final String HOURS = "paylake.unfinished-hours";

  private final Warehouse warehouse;
  private final BatchLock lock;
  private final RunId run;
  private final boolean undoing;

  /** The run cannot be taken back. If it is unfinished, it keeps its mark. */
  public static final class Refusal extends PaylakeException {
    private Refusal(String message) {
      super(message);
    }
  }

  private Rollback(Warehouse warehouse, BatchLock lock, RunId run, boolean undoing) {
    this.warehouse = warehouse;
    this.lock = lock;
    this.run = run;
    this.undoing = undoing;
  }

  /** Marks the lock's run as unfinished, before it changes some hours. */
  public static void mark(Warehouse warehouse, BatchLock lock, HourSpan hours) {
    lock.newCommit(warehouse.corrections())
        .set(UNFINISHED, "" + lock.run())
        .set(HOURS, hours.toString())
        .commit();
  }

  /**
   * Returns the hours that the unfinished run was changing. An undo, or a run of an earlier
   * paylake, does not say.
   */
  static HourSpan unfinishedHours(TypedTable<?> corrections) {
    String text = corrections.property(HOURS);
    return text == null ? HourSpan.ALL : HourSpan.parse(text);
  }

  /** Has a commit to {@code corrections} take the mark away. */
  public static GuardedCommit unmark(GuardedCommit last) {
    return last.remove(UNFINISHED).remove(UNDOING).remove(HOURS);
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

  /**
   * Returns whether the tables show all commits of a run. Where history has a hole, the snapshots
   * in sight may be only some of them, or none.
   */
  public static boolean isInSight(RunId run, Function<TableName, TypedTable<?>> tables) {
    return COMMIT_ORDER.stream()
        .allMatch(name -> isInSight(run, tables.apply(TableName.CORRECTIONS), tables.apply(name)));
  }

  /** Returns the same of one table. */
  public static boolean isInSight(RunId run, TypedTable<?> corrections, TypedTable<?> table) {
    return startOf(run, corrections)
        .filter(start -> History.reachesBackTo(start.timestampMillis(), table.iceberg()))
        .isPresent();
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
    rollback.plan();
    tables().forEach(name -> rollback.requireNoForeignRows(warehouse.table(name)));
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
    // This shuts out a replaced run that is still alive, before its changes are listed.
    tables().forEach(name -> lock.newCommit(warehouse.table(name)).commit());
    plan().forEach(reversal -> reversal.commit(lock));
    GuardedCommit done = unmark(lock.newCommit(warehouse.corrections()));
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

  private List<Reversal> plan() {
    tables().forEach(name -> warehouse.table(name).refresh());
    if (!isInSight(run, warehouse::table)) {
      throw refusal(NO_HISTORY);
    }
    List<Reversal> reversals = new ArrayList<>();
    for (TableName name : tables()) {
      TypedTable<?> table = warehouse.table(name);
      List<Snapshot> reversed =
          sinceRun(table.iceberg()).stream()
              .filter(
                  snapshot ->
                      runOf(snapshot) != null
                          || snapshot.operation().equals(DataOperations.REPLACE))
              .toList();
      reversals.add(new Reversal(table, reversed, this::refusal));
    }
    return reversals;
  }

  /** Returns the snapshots from the newest back to the first that is to be taken back. */
  private List<Snapshot> sinceRun(Table table) {
    List<Snapshot> snapshots = new ArrayList<>();
    int count = 0;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      snapshots.add(snapshot);
      RunId maker = runOf(snapshot);
      String step = snapshot.summary().get(BatchLock.STEP);
      boolean kept = BatchLock.ACQUIRE.equals(step) || (!undoing && QUEUE.equals(step));
      if (maker != null && maker.number() >= run.number() && !kept) {
        count = snapshots.size();
      }
    }
    return snapshots.subList(0, count);
  }

  private void requireNoForeignRows(TypedTable<?> table) {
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

  private Snapshot start() {
    return startOf(run, warehouse.corrections()).orElseThrow(() -> refusal(NO_HISTORY));
  }

  /** Returns the snapshot of {@code corrections} in which a run took the lock. */
  private static Optional<Snapshot> startOf(RunId run, TypedTable<?> corrections) {
    return StreamSupport.stream(corrections.iceberg().snapshots().spliterator(), false)
        .filter(
            snapshot ->
                run.equals(runOf(snapshot))
                    && BatchLock.ACQUIRE.equals(snapshot.summary().get(BatchLock.STEP)))
        .findFirst();
  }

  private Refusal refusal(String reason) {
    return new Refusal(
        warehouse.corrections().property(UNFINISHED) == null
            ? "%s cannot be undone: %s.".formatted(run, reason)
            : ("%s did not finish, and cannot be rolled back: %s. \"paylake reconcile --accept-loss\" keeps what it has committed,"
                    + " and judges its hours again.")
                .formatted(run, reason));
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
