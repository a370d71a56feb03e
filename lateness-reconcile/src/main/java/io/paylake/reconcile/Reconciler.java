package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Repair;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.LostFiles;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.AcceptedLoss;
import io.paylake.warehouse.batch.AcceptedRepeats;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import io.paylake.warehouse.batch.TakenRecords;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The batch side's entry point. A run takes the batch lock, corrects the tables, does their upkeep
 * and then brings the live feed up to date. Flink is started only when there are rows to judge.
 */
public final class Reconciler {

  private final Config config;
  private final BatchOptions options;
  private final Listener listener;

  /**
   * Follows a run.
   *
   * @param onReport takes the report as soon as the tables are final, even if the feed then fails
   * @param onNotice takes a line for the user
   * @param onProgress takes a few words on the step at hand
   */
  public record Listener(
      Consumer<ReconcileReport> onReport, Consumer<String> onNotice, Consumer<String> onProgress) {
    public static final Listener NONE = new Listener(report -> {}, notice -> {});

    public Listener(Consumer<ReconcileReport> onReport, Consumer<String> onNotice) {
      this(onReport, onNotice, step -> {});
    }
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

    return run(
        Reconciler::openExisting,
        request,
        run ->
            request.retryRejects()
                ? new RejectRetry(config, run.warehouse(), run.lock(), run.startedAt()).queue()
                : Map.of());
  }

  /** Queues files as late records, and reconciles. */
  public ReconcileReport load(FilesToLoad files, boolean acceptRepeats) {
    var queuedBy = new AtomicReference<RunId>();
    try {
      return run(
          Warehouse::openForWriting,
          new ReconcileRequest(false, Long.MIN_VALUE, Long.MAX_VALUE, false, false, acceptRepeats),
          run -> {
            Map<Input, Counts> read =
                new Loader(config, run.warehouse(), run.lock(), files).queue(listener.onNotice());
            queuedBy.set(run.lock().run());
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
    undo(runId, StreamGate.NONE);
  }

  /** Also takes back restates, of which some need the stream stopped. */
  public void undo(String runId, StreamGate gate) {
    RunId undone = RunId.parse(runId);
    try (BatchRun run = BatchRun.begin(options, listener, Warehouse::openAsStored)) {
      Rollback.undo(
          run.warehouse(),
          run.lock(),
          undone,
          () -> run.holdStream(gate, "this takes back a restate of its open hours"));
      run.lock().succeeded();
    }
  }

  /**
   * Gives up what cannot be put back: the rollback of an unfinished run if that is refused, the
   * rows of lost files, and another engine's changes to paylake's columns. It reads every file. The
   * next run judges the hours concerned again.
   *
   * @param countGaps gives the differences between the tables and their counts, which are then
   *     written off
   */
  public void acceptLoss(Supplier<List<TakenRecords.Gap>> countGaps) {
    Consumer<String> notices = listener.onNotice();
    Warehouse.restoreColumns(config)
        .forEach(
            column ->
                notices.accept("The column %s is as paylake defined it again.".formatted(column)));
    try (Warehouse warehouse = openExisting(config);
        BatchLock lock = BatchLock.acquire(warehouse, System.currentTimeMillis())) {
      var loss = new AcceptedLoss(warehouse, lock);
      RunId unfinished = Rollback.unfinished(warehouse);
      try {
        if (unfinished != null) {
          Rollback.recover(warehouse, lock, unfinished);
        }
      } catch (Rollback.Refusal refusal) {
        loss.keepUnfinishedRun();
        notices.accept(
            "What %s has committed is kept. If it was a repair, run that again."
                .formatted(unfinished));
      }
      listener.onProgress().accept("reading every file");
      List<LostFile> lost = LostFiles.byReading(warehouse).all();
      loss.drop(lost);
      lost.forEach(
          each ->
              notices.accept(
                  "The file %s %s. Rows of %s that are given up with it: %,d."
                      .formatted(
                          each.file().location(),
                          each.fault(),
                          each.table().name().label(),
                          each.file().recordCount())));
      List<TakenRecords.Gap> gaps = countGaps.get();
      loss.settle(gaps);
      if (!gaps.isEmpty()) {
        notices.accept(
            "Rows by which the tables differed from their counts, and that are written off: %,d."
                .formatted(gaps.stream().mapToLong(gap -> Math.abs(gap.missingRows())).sum()));
      }
    }
  }

  /** Makes a whole run. {@code queue} adds late records first, and counts the rows that it read. */
  private ReconcileReport run(
      Function<Config, Warehouse> open,
      ReconcileRequest request,
      Function<BatchRun, Map<Input, Counts>> queue) {
    return BatchRun.execute(
            options,
            listener,
            open,
            request.dryRun(),
            run -> {
              if (request.acceptRepeats() && !run.isDry()) {
                AcceptedRepeats.record(run.warehouse(), run.lock());
              }
              try (var none = new Repair(null)) {
                return Optional.of(
                    run.correct(
                        run.warehouse(),
                        request,
                        none,
                        run.lostFiles().workAround(() -> queue.apply(run)),
                        report -> {}));
              }
            })
        .orElseThrow();
  }

  /** A mistyped path must not yield an empty warehouse and a report that all is well. */
  public static Warehouse openExisting(Config config) {
    Warehouse.open(config).close();
    return Warehouse.openForWriting(config);
  }
}
