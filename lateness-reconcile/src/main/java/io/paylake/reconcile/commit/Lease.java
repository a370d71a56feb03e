package io.paylake.reconcile.commit;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to make batch changes, kept in properties of {@code corrections}. It passes on when it
 * is released, when its process is seen to be dead, or when it has not been renewed for a while.
 * Safety does not rest on that judgement: a run that has been replaced can no longer commit.
 */
public final class Lease implements AutoCloseable {
  /** Properties of {@code corrections} with this prefix are restored when a run is undone. */
  public static final String STATE = "paylake.batch.";

  static final String STEP = "paylake.step";
  static final String ACQUIRE = "acquire";

  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final String HOLDER = "paylake.lease.holder";
  private static final String EXPIRES = "paylake.lease.expires";
  private static final String NEWEST_RUN = "paylake.lease.newest-run";
  private static final long TERM_MILLIS = 5 * Times.MINUTE;
  private static final long RENEWAL_MILLIS = Times.MINUTE;

  private final Warehouse warehouse;
  private final Holder holder;
  private final RunId run;
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            var thread = new Thread(task, "lease renewal");
            thread.setDaemon(true);
            return thread;
          });

  private Lease(Warehouse warehouse, Holder holder, RunId run) {
    this.warehouse = warehouse;
    this.holder = holder;
    this.run = run;
  }

  /** Takes the lease for a new run, or fails at once if another run has it. */
  @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failure.
  public static Lease acquire(Warehouse warehouse, long now) {
    Map<String, String> found = warehouse.corrections().refresh().iceberg().properties();
    var lease = new Lease(warehouse, Holder.begin(), new RunId(newestRun(found) + 1));
    try {
      lease.requireFree(found, now);
      GuardedCommit commit =
          lease
              .stamped(warehouse.corrections())
              .require(properties -> lease.requireFree(properties, now))
              .describe(STEP, ACQUIRE)
              .set(HOLDER, lease.holder.format())
              .set(EXPIRES, Times.format(now + TERM_MILLIS));
      found.keySet().stream()
          .filter(key -> key.startsWith(STATE) || key.equals(Rollback.UNFINISHED))
          .forEach(key -> commit.describe(key, found.getOrDefault(key, "")));
      commit.commit();
    } catch (RuntimeException e) {
      lease.holder.end();
      throw e;
    }
    lease.renewals.scheduleWithFixedDelay(
        lease::renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
    return lease;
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
                    "%s lost its lease to %s, which takes over its work. Nothing more is needed."
                        .formatted(run, new RunId(newestRun(properties))));
              }
            });
  }

  @Override
  public void close() {
    renewals.shutdown();
    try {
      if (!renewals.awaitTermination(TERM_MILLIS, TimeUnit.MILLISECONDS)) {
        return;
      }
      newCommit(warehouse.corrections()).remove(HOLDER).remove(EXPIRES).commit();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.info("The lease of {} was not released, and will lapse.", run, e);
    } finally {
      holder.end();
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
    boolean held =
        other != null
            && !holder.sawTheEndOf(Holder.parse(other))
            && Instant.parse(properties.get(EXPIRES)).toEpochMilli() > now;
    if (held || newestRun(properties) >= run.number()) {
      String who =
          other == null
              ? ""
              : " (process %d on %s)"
                  .formatted(Holder.parse(other).pid(), Holder.parse(other).host());
      throw new PaylakeException(
          ("Another reconcile or load%s is at work on %s. Run this again when it has ended; if its"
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
      LOG.warn("The lease of {} could not be renewed: {}", run, e.getMessage());
    }
  }

  private static long newestRun(Map<String, String> properties) {
    return Long.parseLong(properties.getOrDefault(NEWEST_RUN, "0"));
  }
}
