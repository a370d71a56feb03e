package io.paylake.warehouse.batch;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to make batch changes, kept in properties of {@code corrections}. It passes on when it
 * is released, when its process is seen to be dead, or when it has not been renewed for a while.
 * Safety does not rest on that judgement: a run that has been replaced can no longer commit.
 */
public final class BatchLock implements AutoCloseable {
  /** Properties of {@code corrections} with this prefix are restored when a run is undone. */
  public static final String STATE = "paylake.batch.";

  /** The property that holds the end of the hours that finished runs have reconciled. */
  public static final String RECONCILED_UNTIL = STATE + "reconciled-until";

  static final String STEP = "paylake.step";
  static final String ACQUIRE = "acquire";

  private static final Logger LOG = LoggerFactory.getLogger(BatchLock.class);
  private static final String HOLDER = "paylake.lease.holder";
  private static final String EXPIRES = "paylake.lease.expires";
  private static final String NEWEST_RUN = "paylake.lease.newest-run";
  private static final long TERM_MILLIS = 5 * Times.MINUTE;
  private static final long RENEWAL_MILLIS = Times.MINUTE;

  private final Warehouse warehouse;
  private final LockHolder holder;
  private final RunId run;
  private Consumer<GuardedCommit> outcome = release -> {};
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            var thread = new Thread(task, "lock renewal");
            thread.setDaemon(true);
            return thread;
          });

  private BatchLock(Warehouse warehouse, LockHolder holder, RunId run) {
    this.warehouse = warehouse;
    this.holder = holder;
    this.run = run;
  }

  /** Takes the lock for a new run, or fails at once if another run has it. */
  @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failure.
  public static BatchLock acquire(Warehouse warehouse, long now) {
    Map<String, String> found = warehouse.corrections().refresh().iceberg().properties();
    var lock = new BatchLock(warehouse, LockHolder.begin(), new RunId(newestRun(found) + 1));
    try {
      lock.requireFree(found, now);
      GuardedCommit commit =
          lock.stamped(warehouse.corrections())
              .require(properties -> lock.requireFree(properties, now))
              .describe(STEP, ACQUIRE)
              .set(HOLDER, lock.holder.format())
              .set(EXPIRES, Times.format(now + TERM_MILLIS));
      found.keySet().stream()
          .filter(key -> key.startsWith(STATE) || key.equals(Rollback.UNFINISHED))
          .forEach(key -> commit.describe(key, found.getOrDefault(key, "")));
      commit.commit();
      if (found.containsKey(HOLDER)) {
        lock.shutOutPredecessor();
      }
    } catch (RuntimeException e) {
      lock.holder.end();
      throw e;
    }
    lock.renewals.scheduleWithFixedDelay(
        lock::renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
    return lock;
  }

  /** Returns the run that holds the lock now, if one does. */
  static @Nullable RunId holder(Map<String, String> properties, long now) {
    String holder = properties.get(HOLDER);
    boolean held =
        holder != null
            && !LockHolder.parse(holder).isSeenToHaveEnded()
            && Instant.parse(properties.get(EXPIRES)).toEpochMilli() > now;
    return held ? new RunId(newestRun(properties)) : null;
  }

  /**
   * Returns whether a property says who holds the lock, which is not part of a warehouse's content.
   */
  public static boolean isOfHolder(String property) {
    return property.equals(HOLDER) || property.equals(EXPIRES);
  }

  public RunId run() {
    return run;
  }

  /** Starts a commit that fails if a later run has committed to the table. */
  public GuardedCommit newCommit(TypedTable<?> table) {
    return stamped(table)
        .require(
            properties -> {
              if (newestRun(properties) > run.number()) {
                throw new PaylakeException(
                    "%s lost its lock to %s, which takes over its work. Nothing more is needed."
                        .formatted(run, new RunId(newestRun(properties))));
              }
            });
  }

  /** Has the release of the lock clear the record of an earlier failure. */
  public void succeeded() {
    outcome = LastFailure::clear;
  }

  /** Has the release of the lock record a failure, for {@link BatchObstacles}. */
  public void failed(RuntimeException failure) {
    outcome = release -> LastFailure.record(run, failure, warehouse, release);
  }

  @Override
  public void close() {
    renewals.shutdown();
    try {
      if (!renewals.awaitTermination(TERM_MILLIS, TimeUnit.MILLISECONDS)) {
        return;
      }
      GuardedCommit release = newCommit(warehouse.corrections()).remove(HOLDER).remove(EXPIRES);
      outcome.accept(release);
      release.commit();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.info("The lock of {} was not released, and will lapse.", run, e);
    } finally {
      holder.end();
    }
  }

  /**
   * A run that never released the lock may wake up at any step, and each table knows only of the
   * runs that have committed to it. If this fails, the lock stays unreleased, so that the next run
   * does it.
   */
  private void shutOutPredecessor() {
    for (TableName name : EnumSet.complementOf(EnumSet.of(TableName.CORRECTIONS))) {
      newCommit(warehouse.table(name)).describe(STEP, ACQUIRE).commit();
    }
  }

  private GuardedCommit stamped(TypedTable<?> table) {
    return table
        .newCommit()
        .describe(RunId.SUMMARY, run.toString())
        .set(NEWEST_RUN, "" + run.number());
  }

  private void requireFree(Map<String, String> properties, long now) {
    String other = properties.get(HOLDER);
    if (holder(properties, now) != null || newestRun(properties) >= run.number()) {
      String who =
          other == null
              ? ""
              : " (process %d on %s)"
                  .formatted(LockHolder.parse(other).pid(), LockHolder.parse(other).host());
      throw new PaylakeException(
          ("Another batch run%s is at work on %s. Run this again when it has ended; if its"
                  + " machine is gone, in five minutes.")
              .formatted(who, warehouse.describe()));
    }
  }

  private void renew() {
    try {
      newCommit(warehouse.load(TableName.CORRECTIONS))
          .set(EXPIRES, Times.format(System.currentTimeMillis() + TERM_MILLIS))
          .commit();
    } catch (RuntimeException e) {
      LOG.warn("The lock of {} could not be renewed: {}", run, e.getMessage());
    }
  }

  private static long newestRun(Map<String, String> properties) {
    return Long.parseLong(properties.getOrDefault(NEWEST_RUN, "0"));
  }
}
