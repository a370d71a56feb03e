package io.paylake.reconcile;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.feed.FeedCorrections;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcilePass;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Repair;
import io.paylake.warehouse.ForeignChanges;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.LostFiles;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.batch.StreamHold;
import io.paylake.warehouse.upkeep.Upkeep;
import io.paylake.warehouse.views.UnmatchedPayments;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run that holds the batch lock, or a dry run, which holds nothing and commits nothing. */
public final class BatchRun implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BatchRun.class);

  private final BatchOptions options;
  private final Reconciler.Listener listener;
  private final Warehouse warehouse;
  private final @Nullable BatchLock lock;
  private final long startedAt = System.currentTimeMillis();
  private @Nullable Closeable stoppedStream;
  private @Nullable LostFiles lost;

  private BatchRun(
      BatchOptions options,
      Reconciler.Listener listener,
      Warehouse warehouse,
      @Nullable BatchLock lock) {
    this.options = options;
    this.listener = listener;
    this.warehouse = warehouse;
    this.lock = lock;
  }

  /**
   * Takes the lock. Recovery is a run of its own, so that undoing the next one returns to a whole
   * state.
   */
  public static BatchRun begin(
      BatchOptions options, Reconciler.Listener listener, Function<Config, Warehouse> open) {
    Warehouse warehouse = open.apply(options.config());
    try {
      BatchLock lock = BatchLock.acquire(warehouse, System.currentTimeMillis());
      RunId unfinished = Rollback.unfinished(warehouse);
      if (unfinished == null) {
        return new BatchRun(options, listener, warehouse, lock);
      }
      recover(warehouse, lock, unfinished);
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
    warehouse.close();
    return begin(options, listener, open);
  }

  private static void recover(Warehouse warehouse, BatchLock lock, RunId unfinished) {
    try (lock) {
      LOG.warn("{} did not finish. Its changes are being rolled back.", unfinished);
      try {
        Rollback.recover(warehouse, lock, unfinished);
      } catch (RuntimeException e) {
        lock.failed(e);
        throw e;
      }
    }
  }

  private static BatchRun preview(BatchOptions options, Reconciler.Listener listener) {
    Warehouse warehouse = Warehouse.open(options.config());
    RunId unfinished = Rollback.unfinished(warehouse);
    if (unfinished != null) {
      warehouse.close();
      throw new PaylakeException(
          "%s has not finished, so a dry run would mislead. Wait for it, or run reconcile."
              .formatted(unfinished));
    }
    return new BatchRun(options, listener, warehouse, null);
  }

  /**
   * Makes a whole run around some work, reports it, and brings the live feed up to date. The work
   * gives no report if it has nothing to do.
   */
  public static Optional<ReconcileReport> execute(
      BatchOptions options,
      Reconciler.Listener listener,
      Function<Config, Warehouse> open,
      boolean dry,
      Function<BatchRun, Optional<ReconcileReport>> work) {
    if (!dry) {
      publishEarlierRuns(options.config());
    }
    Optional<ReconcileReport> report;
    List<String> faults = new ArrayList<>();
    try (BatchRun run = dry ? preview(options, listener) : begin(options, listener, open)) {
      run.requireNoForeignChanges();
      report = work.apply(run);
      if (report.isPresent()) {
        faults.addAll(run.faultsLeft());
      }
    }
    report.ifPresent(listener.onReport());
    if (!dry && report.isPresent()) {
      try {
        publishThisRun(options.config(), listener);
      } catch (PaylakeException e) {
        if (faults.isEmpty()) {
          throw e;
        }
        faults.add(String.valueOf(e.getMessage()));
      }
    }
    if (!faults.isEmpty()) {
      throw new PaylakeException(String.join(System.lineSeparator(), faults));
    }
    return report;
  }

  /**
   * Refuses the run. The upkeep that the changes leave possible is still done, or the stream's
   * snapshots would pile up.
   */
  private void requireNoForeignChanges() {
    List<String> changes = ForeignChanges.in(warehouse);
    if (changes.isEmpty()) {
      return;
    }
    var refusal = new PaylakeException(String.join(System.lineSeparator(), changes));
    if (lock != null) {
      try {
        upkeep(warehouse);
      } catch (RuntimeException e) {
        refusal.addSuppressed(e);
      }
    }
    throw refusal;
  }

  /** Describes what is wrong with the tables after the run's work. */
  private List<String> faultsLeft() {
    List<String> faults = new ArrayList<>();
    if (lock != null) {
      lostFiles().workAround(() -> UnmatchedPayments.in(warehouse)).ifPresent(faults::add);
    }
    List<String> losses = lostFiles().describe();
    faults.addAll(losses);
    if (!losses.isEmpty()) {
      faults.add(
          "Hours that need a lost file are left as they are, with their late records pending. The others are not held up.");
    }
    if (lock != null && lostFiles().all().stream().anyMatch(LostFile::isDamaged)) {
      // Only a read shows damage, so status cannot see it for itself.
      lock.failed(new PaylakeException(String.join(" ", losses)));
    }
    return faults;
  }

  /** Returns the lost files that this run knows of. */
  public LostFiles lostFiles() {
    if (lost == null) {
      lost = LostFiles.in(warehouse);
    }
    return lost;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public Reconciler.Listener listener() {
    return listener;
  }

  public boolean isDry() {
    return lock == null;
  }

  /** Returns the lock of a run that is not dry. */
  public BatchLock lock() {
    return requireNonNull(lock);
  }

  public String id() {
    return lock == null ? "dry-run" : lock.run().toString();
  }

  public long startedAt() {
    return startedAt;
  }

  /** Keeps the stream stopped until the run ends. A dry run leaves it alone. */
  public void holdStream(StreamGate gate, String why) {
    if (lock != null) {
      stoppedStream = gate.requireStopped(warehouse, why, () -> StreamHold.take(warehouse, lock()));
    }
  }

  /**
   * Computes the corrections, commits them and does the upkeep.
   *
   * @param tables this run's warehouse, under the settings that are to hold afterwards
   * @param check may refuse the result before anything is committed
   */
  public ReconcileReport correct(
      Warehouse tables,
      ReconcileRequest request,
      Repair repair,
      Map<Input, Counts> read,
      Consumer<ReconcileReport> check) {
    try {
      return judgeAndCommit(tables, request, repair, read, check);
    } catch (RuntimeException e) {
      // A repair that is refused says nothing about the nightly run.
      if (lock != null && repair.isPlain() && !(e instanceof ConfigException)) {
        lock.failed(e);
      }
      throw e;
    }
  }

  private ReconcileReport judgeAndCommit(
      Warehouse tables,
      ReconcileRequest request,
      Repair repair,
      Map<Input, Counts> read,
      Consumer<ReconcileReport> check) {
    listener.onProgress().accept("judging the hours");
    LostFiles losses = lostFiles();
    ReconcilePass pass =
        losses.workAround(
            () ->
                new ReconcilePass(tables, id(), startedAt, request, repair, losses.all(), options));
    if (!request.acceptRepeats()) {
      new OrderIdGuard(options.config(), tables)
          .require(pass.recurringOrders(), pass.standingOrders());
    }
    ReconcileReport report =
        losses.workAround(() -> ReconcileReport.of(tables, id(), isDry(), pass));
    check.accept(report);
    pass.rebuiltFiles().forEach(losses::forget);
    if (lock == null) {
      return report.with(read, Upkeep.Result.NONE);
    }
    listener.onProgress().accept("committing");
    pass.commit(lock);
    tables.adoptRestatedSettings();
    pass.rebuiltFiles()
        .forEach(
            file ->
                listener
                    .onNotice()
                    .accept(
                        "The file %s %s, so its metrics were computed again."
                            .formatted(file.file().location(), file.fault())));
    losses.workAround(pass::vanishedRows).forEach(listener.onNotice());
    try {
      listener.onProgress().accept("compacting");
      ReconcileReport whole = report.with(read, upkeep(tables));
      lock.succeeded();
      return whole;
    } catch (RuntimeException e) {
      throw new PaylakeException(
          "%s is committed, but compaction or expiry failed: %s. The next run tries again."
              .formatted(id(), String.valueOf(e.getMessage()).replaceFirst("\\.$", "")),
          e);
    }
  }

  private Upkeep.Result upkeep(Warehouse tables) {
    return lostFiles().workAround(() -> Upkeep.run(tables, options.config(), lock(), startedAt));
  }

  /**
   * Publishes what earlier runs left unpublished, before this run expires the snapshots that this
   * needs. A feed that is down does not keep the tables from being corrected.
   */
  private static void publishEarlierRuns(Config config) {
    try {
      FeedCorrections.publish(config);
    } catch (PaylakeException e) {
      LOG.info("Earlier runs are still unpublished.", e);
    }
  }

  private static void publishThisRun(Config config, Reconciler.Listener listener) {
    try {
      int hours = FeedCorrections.publish(config);
      if (hours > 0) {
        listener
            .onNotice()
            .accept(
                "Published %,d %s to the live feed."
                    .formatted(hours, hours == 1 ? "hour" : "hours"));
      }
    } catch (PaylakeException e) {
      throw new PaylakeException(
          "%s%nThe tables are corrected. The next reconcile publishes what the live feed lacks."
              .formatted(e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    try (warehouse) {
      if (lock != null) {
        lock.close();
      }
      IOUtils.closeQuietly(stoppedStream);
    }
  }
}
