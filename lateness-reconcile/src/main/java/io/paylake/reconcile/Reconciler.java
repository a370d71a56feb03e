package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.reconcile.commit.Lease;
import io.paylake.reconcile.commit.Rollback;
import io.paylake.reconcile.commit.RunId;
import io.paylake.reconcile.job.BatchJob;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.load.History;
import io.paylake.reconcile.load.Loader;
import io.paylake.reconcile.load.Retry;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.Sizing;
import io.paylake.reconcile.upkeep.Upkeep;
import io.paylake.warehouse.Warehouse;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The batch side's entry point. Flink is started only when there are rows to judge. */
public final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  private final Config config;
  private final Map<String, String> flinkOptions;
  private final Sizing sizing;

  public Reconciler(Config config) {
    this(config, Map.of(), Sizing.forHeap(BatchOptions.parallelism(config)));
  }

  /** Takes Flink options that override the job's own, such as the address of a cluster. */
  public Reconciler(Config config, Map<String, String> flinkOptions, Sizing sizing) {
    this.config = config;
    this.flinkOptions = flinkOptions;
    this.sizing = sizing;
  }

  public Report reconcile() {
    return reconcile(Request.NIGHTLY);
  }

  public Report reconcile(Request request) {
    if (request.dryRun()) {
      return preview(request);
    }
    try (Warehouse warehouse = openExisting();
        Lease lease = acquire(warehouse)) {
      Map<Input, Counts> read =
          request.retryRejects()
              ? new Retry(config, warehouse, lease, System.currentTimeMillis()).queue()
              : Map.of();
      return apply(warehouse, lease, request, read);
    }
  }

  /** Queues files as late records, and reconciles. */
  public Report load(History history) {
    try (Warehouse warehouse = Warehouse.openForWriting(config);
        Lease lease = acquire(warehouse)) {
      var read = new Loader(config, warehouse, lease, System.currentTimeMillis()).queue(history);
      return apply(warehouse, lease, Request.NIGHTLY, read);
    }
  }

  /** Takes back a run and all later ones. The late records that they applied are pending again. */
  public void undo(String runId) {
    RunId run = RunId.parse(runId);
    try (Warehouse warehouse = openExisting();
        Lease lease = acquire(warehouse)) {
      Rollback.undo(warehouse, lease, run);
    }
  }

  private Report preview(Request request) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      RunId unfinished = Rollback.unfinished(warehouse);
      if (unfinished != null) {
        throw new PaylakeException(
            "%s has not finished, so a dry run would mislead. Wait for it, or run reconcile."
                .formatted(unfinished));
      }
      var run = new Plan.Run("dry-run", System.currentTimeMillis(), true);
      return pass(warehouse, run, request).report();
    }
  }

  private Report apply(Warehouse warehouse, Lease lease, Request request, Map<Input, Counts> read) {
    var run = new Plan.Run(lease.run().toString(), System.currentTimeMillis(), false);
    Pass pass = pass(warehouse, run, request);
    pass.commit(lease);
    try {
      return pass.report().with(read, Upkeep.run(warehouse, config, run.id(), run.startedAt()));
    } catch (RuntimeException e) {
      throw new PaylakeException(
          "%s is committed, but compaction or expiry failed: %s. The next run tries again."
              .formatted(run.id(), e.getMessage()),
          e);
    }
  }

  private Pass pass(Warehouse warehouse, Plan.Run run, Request request) {
    return new Pass(
        warehouse, run, request, sizing, plan -> BatchJob.run(plan, config, flinkOptions));
  }

  /** A mistyped path must not yield an empty warehouse and a report that all is well. */
  private Warehouse openExisting() {
    Warehouse.open(config).close();
    return Warehouse.openForWriting(config);
  }

  /** Recovery is a run of its own, so that undoing the next one returns to a whole state. */
  private static Lease acquire(Warehouse warehouse) {
    Lease lease = Lease.acquire(warehouse, System.currentTimeMillis());
    RunId unfinished = Rollback.unfinished(warehouse);
    if (unfinished == null) {
      return lease;
    }
    try (lease) {
      LOG.warn("{} did not finish. Its changes are being rolled back.", unfinished);
      Rollback.recover(warehouse, lease, unfinished);
    }
    return acquire(warehouse);
  }
}
