package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.feed.FeedCorrections;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcilePass;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.AcceptedRepeats;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.upkeep.Upkeep;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The batch side's entry point. A run takes the batch lock, corrects the tables, does their upkeep
 * and then brings the live feed up to date. Flink is started only when there are rows to judge.
 */
public final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  private final Config config;
  private final BatchOptions options;
  private final Listener listener;

  /**
   * Follows a run.
   *
   * @param onReport takes the report as soon as the tables are final, even if the feed then fails
   * @param onNotice takes a line for the user
   */
  public record Listener(Consumer<ReconcileReport> onReport, Consumer<String> onNotice) {
    public static final Listener NONE = new Listener(report -> {}, notice -> {});
  }

  /** Makes a reconciler whose job runs inside this process. */
  public Reconciler(Config config) {
    this(BatchOptions.embedded(config), Listener.NONE);
  }

  public Reconciler(BatchOptions options, Listener listener) {
    this.config = options.config();
    this.options = options;
    this.listener = listener;
  }

  public ReconcileReport reconcile() {
    return reconcile(ReconcileRequest.NIGHTLY);
  }

  public ReconcileReport reconcile(ReconcileRequest request) {
    if (request.dryRun()) {
      return preview(request);
    }
    return run(
        this::openExisting,
        request,
        (warehouse, lock) ->
            request.retryRejects()
                ? new RejectRetry(config, warehouse, lock, System.currentTimeMillis()).queue()
                : Map.of());
  }

  /** Queues files as late records, and reconciles. */
  public ReconcileReport load(FilesToLoad files, boolean acceptRepeats) {
    var queuedBy = new AtomicReference<RunId>();
    try {
      return run(
          () -> Warehouse.openForWriting(config),
          new ReconcileRequest(false, Long.MIN_VALUE, Long.MAX_VALUE, false, false, acceptRepeats),
          (warehouse, lock) -> {
            Map<Input, Counts> read =
                new Loader(config, warehouse, lock, files).queue(listener.onNotice());
            queuedBy.set(lock.run());
            return read;
          });
    } catch (OrderIdGuard.Refusal refusal) {
      // The files clash with stored orders, which shows only once they are queued.
      Optional.ofNullable(queuedBy.get()).ifPresent(run -> undo(run.toString()));
      throw refusal;
    }
  }

  /** Takes back a run and all later ones. The late records that they applied are pending again. */
  public void undo(String runId) {
    RunId run = RunId.parse(runId);
    try (Warehouse warehouse = openExisting();
        BatchLock lock = acquire(warehouse)) {
      Rollback.undo(warehouse, lock, run);
    }
  }

  private ReconcileReport preview(ReconcileRequest request) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      RunId unfinished = Rollback.unfinished(warehouse);
      if (unfinished != null) {
        throw new PaylakeException(
            "%s has not finished, so a dry run would mislead. Wait for it, or run reconcile."
                .formatted(unfinished));
      }
      var pass =
          new ReconcilePass(warehouse, "dry-run", System.currentTimeMillis(), request, options);
      if (!request.acceptRepeats()) {
        new OrderIdGuard(config, warehouse).require(pass.recurringOrders(), pass.standingOrders());
      }
      ReconcileReport report = ReconcileReport.of(warehouse, "dry-run", true, pass);
      listener.onReport().accept(report);
      return report;
    }
  }

  /** Makes a whole run. {@code queue} adds late records first, and counts the rows that it read. */
  private ReconcileReport run(
      Supplier<Warehouse> open,
      ReconcileRequest request,
      BiFunction<Warehouse, BatchLock, Map<Input, Counts>> queue) {
    publishEarlierRuns();
    ReconcileReport report;
    Optional<String> unmatched;
    try (Warehouse warehouse = open.get();
        BatchLock lock = acquire(warehouse)) {
      if (request.acceptRepeats()) {
        AcceptedRepeats.record(warehouse, lock);
      }
      report = correct(warehouse, lock, request, queue.apply(warehouse, lock));
      unmatched = UnmatchedPayments.in(warehouse);
    }
    listener.onReport().accept(report);
    publishThisRun();
    if (unmatched.isPresent()) {
      throw new PaylakeException(unmatched.get());
    }
    return report;
  }

  private ReconcileReport correct(
      Warehouse warehouse, BatchLock lock, ReconcileRequest request, Map<Input, Counts> read) {
    String runId = lock.run().toString();
    long now = System.currentTimeMillis();
    var pass = new ReconcilePass(warehouse, runId, now, request, options);
    new OrderIdGuard(config, warehouse).require(pass.recurringOrders(), pass.standingOrders());
    ReconcileReport report = ReconcileReport.of(warehouse, runId, false, pass);
    pass.commit(lock);
    pass.vanishedRows().forEach(listener.onNotice());
    try {
      return report.with(read, Upkeep.run(warehouse, config, runId, now));
    } catch (RuntimeException e) {
      throw new PaylakeException(
          "%s is committed, but compaction or expiry failed: %s. The next run tries again."
              .formatted(runId, e.getMessage()),
          e);
    }
  }

  /**
   * Publishes what earlier runs left unpublished, before this run expires the snapshots that this
   * needs. A feed that is down does not keep the tables from being corrected.
   */
  private void publishEarlierRuns() {
    try {
      FeedCorrections.publish(config);
    } catch (PaylakeException e) {
      LOG.info("Earlier runs are still unpublished.", e);
    }
  }

  private void publishThisRun() {
    try {
      int hours = FeedCorrections.publish(config);
      if (hours > 0) {
        String unit = hours == 1 ? "hour" : "hours";
        listener.onNotice().accept("Published %,d %s to the live feed.".formatted(hours, unit));
      }
    } catch (PaylakeException e) {
      throw new PaylakeException(
          "%s%nThe tables are corrected. The next reconcile publishes what the live feed lacks."
              .formatted(e.getMessage()),
          e);
    }
  }

  /** A mistyped path must not yield an empty warehouse and a report that all is well. */
  private Warehouse openExisting() {
    Warehouse.open(config).close();
    return Warehouse.openForWriting(config);
  }

  /** Recovery is a run of its own, so that undoing the next one returns to a whole state. */
  private static BatchLock acquire(Warehouse warehouse) {
    BatchLock lock = BatchLock.acquire(warehouse, System.currentTimeMillis());
    RunId unfinished = Rollback.unfinished(warehouse);
    if (unfinished == null) {
      return lock;
    }
    try (lock) {
      LOG.warn("{} did not finish. Its changes are being rolled back.", unfinished);
      Rollback.recover(warehouse, lock, unfinished);
    }
    return acquire(warehouse);
  }
}
