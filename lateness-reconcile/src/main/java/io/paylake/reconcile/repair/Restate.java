package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PaylakeException;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.FilesToLoad;
import io.paylake.reconcile.LateRecordQueue;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.StreamGate;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.OrderSums;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Repair;
import io.paylake.warehouse.KnownFiles;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.LostFiles;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.Restatement;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.table.Correction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.mutable.MutableLong;

/**
 * Makes stored history agree with the configuration. New rules are applied to the stored facts.
 * Under a new mapping the source is read again, as pending records, in the place of the old ones.
 * Where the stream is affected, the rows of unsealed time become pending records too, and the
 * stream takes them over at its next start.
 */
public final class Restate {
  private static final int ROWS_BETWEEN_REPORTS = 10_000;

  private final BatchRun run;
  private final RestateRequest request;
  private final Warehouse stored;
  private final Warehouse tables;
  private final StreamEnd stream;

  private Restate(BatchRun run, RestateRequest request) {
    this.run = run;
    this.request = request;
    this.stored = run.warehouse();
    this.tables = stored.asConfigured();
    this.stream = StreamEnd.of(stored);
  }

  /** Returns no report if there is nothing to restate. */
  public static Optional<ReconcileReport> run(
      BatchOptions options, Reconciler.Listener listener, StreamGate gate, RestateRequest request) {
    return BatchRun.execute(
        options,
        listener,
        Warehouse::openAsStored,
        request.dryRun(),
        run -> {
          StreamEnd stream = StreamEnd.of(run.warehouse());
          RestatePlan first = RestatePlan.of(run.warehouse(), request, stream);
          if (first.isEmpty()) {
            return Optional.empty();
          }
          if (first.takesOverStream()) {
            run.holdStream(gate, whyStop(first, stream));
          }
          // Holding the stream may have made its last commit.
          var restate = new Restate(run, request);
          RestatePlan plan =
              first.takesOverStream()
                  ? RestatePlan.of(run.warehouse(), request, restate.stream)
                  : first;
          plan.describe().forEach(listener.onNotice());
          return Optional.of(run.lostFiles().workAround(() -> restate.asFarAsCovered(plan)));
        });
  }

  private static String whyStop(RestatePlan plan, StreamEnd stream) {
    if (!plan.ruleChanges().isEmpty()) {
      return "its open orders must be judged under the new rules";
    }
    String beside =
        stream.readyUntil() > plan.range().from()
            ? ". Beside it, restate can go as far as --to " + Times.format(stream.readyUntil())
            : "";
    return "its open records must be read again too" + beside;
  }

  private ReconcileReport asFarAsCovered(RestatePlan plan) {
    try (var repair = new Repair("restate");
        var queue = new LateRecordQueue(tables, LateRecord.Origin.RESTATE, run.startedAt())) {
      try {
        replace(plan, repair, queue);
      } catch (PaylakeException e) {
        if (!plan.onlyForVersions()
            || plan.inputs().isEmpty()
            || e instanceof LostFile.Unreadable) {
          throw e;
        }
        RestatePlan rest =
            plan.coveredFrom(
                e instanceof SourceCoverage.Shortfall lack ? lack.coveredFrom : Long.MAX_VALUE,
                stream);
        run.listener()
            .onNotice()
            .accept(
                "%s %s"
                    .formatted(
                        e instanceof SourceCoverage.Shortfall lack ? lack.reason : e.getMessage(),
                        rest.inputs().isEmpty()
                            ? "So the stored versions stay, and their hours are flagged estimated."
                            : "So it is read %s, and the earlier hours are flagged estimated."
                                .formatted(rest.range().describe())));
        return asFarAsCovered(rest);
      }
      return recompute(plan, repair, queue);
    }
  }

  private void replace(RestatePlan plan, Repair repair, LateRecordQueue queue) {
    List<InputReplacement> inputs = new ArrayList<>();
    try {
      run.listener().onProgress().accept("comparing the source with the tables");
      plan.inputs()
          .forEach(
              input ->
                  inputs.add(
                      new InputReplacement(run, tables, input, plan, request, stream, repair)));
      List<InputReplacement> guarded = request.acceptLoss() ? List.of() : inputs;
      requireOfAll(guarded, InputReplacement::requireTopicsWhole);
      Map<Path, FileState> states =
          FilesToLoad.states(
              inputs.stream()
                  .flatMap(input -> input.sources().contents().stream())
                  .distinct()
                  .toList(),
              contents ->
                  run.isDry() || contents.isEmpty()
                      ? KnownFiles.preview(contents, tables)
                      : new KnownFiles(tables.config()).statesOf(contents));
      readAll(inputs, states, queue);
      requireOfAll(guarded, InputReplacement::requireNoLess);
      if (!run.isDry() && !tables.settings().equals(stored.settings())) {
        tables.addColumns();
      }
      inputs.forEach(InputReplacement::stageRemoval);
    } finally {
      inputs.forEach(InputReplacement::close);
    }
  }

  /** Throws the shortfall that reaches furthest, so that its advice holds for both inputs. */
  private static void requireOfAll(
      List<InputReplacement> inputs, Consumer<InputReplacement> check) {
    SourceCoverage.Shortfall worst = null;
    for (InputReplacement input : inputs) {
      try {
        check.accept(input);
      } catch (SourceCoverage.Shortfall lack) {
        worst = worst == null || lack.coveredFrom > worst.coveredFrom ? lack : worst;
      }
    }
    if (worst != null) {
      throw worst;
    }
  }

  /** A failure is thrown only when neither input is writing any more. */
  private void readAll(
      List<InputReplacement> inputs, Map<Path, FileState> states, LateRecordQueue queue) {
    var total = new AtomicLong();
    var failure = new AtomicReference<RuntimeException>();
    inputs.parallelStream()
        .forEach(
            input -> {
              var rows = new MutableLong();
              try {
                input.read(
                    states,
                    queue,
                    () -> {
                      if (rows.incrementAndGet() % ROWS_BETWEEN_REPORTS == 0) {
                        run.listener()
                            .onProgress()
                            .accept(
                                "%,d rows read".formatted(total.addAndGet(ROWS_BETWEEN_REPORTS)));
                      }
                    });
              } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
              }
            });
    if (failure.get() != null) {
      throw failure.get();
    }
  }

  private ReconcileReport recompute(RestatePlan plan, Repair repair, LateRecordQueue queue) {
    if (!plan.ruleChanges().isEmpty()) {
      applyRules(repair, queue);
    }
    replaceLostFiles(plan, repair);
    if (plan.takesOverStream()) {
      repair.judgeSealedUntil(new UnsealedTime(run, tables, stream).takeOver(repair, queue));
    }
    repair.staged().add(tables.lateRecords(), queue.complete());
    record(plan, repair);
    return run.correct(
        tables,
        ReconcileRequest.plain(run.isDry()),
        repair,
        queue.counts(),
        report -> {
          if (!plan.inputs().isEmpty() && !request.acceptLoss()) {
            requireSomePaid(report);
          }
        });
  }

  /**
   * Which input a lost file's late records were of is not known, so they go only when both are read
   * again.
   */
  private void replaceLostFiles(RestatePlan plan, Repair repair) {
    LostFiles lost = run.lostFiles();
    List<LostFile> all = lost.all();
    plan.inputs()
        .forEach(
            input -> LostRows.within(all, TableName.of(input), plan.range()).forEach(lost::forget));
    if (plan.inputs().size() == Input.values().length) {
      List<LostFile> late = LostRows.within(all, List.of(TableName.LATE_RECORDS), plan.range());
      long rows = late.stream().mapToLong(file -> file.file().recordCount()).sum();
      repair.atLastCommit(
          last -> new TakenRecords(stored.corrections()).addLostLateRecords(rows, last));
      for (LostFile file :
          Stream.concat(
                  late.stream(),
                  LostRows.within(
                      all,
                      List.of(TableName.ORDER_METRICS, TableName.ATTEMPT_METRICS),
                      plan.range())
                      .stream())
              .toList()) {
        repair.staged().remove(file.table(), file.file());
        lost.forget(file);
      }
    }
    // The stream would judge its open hours again without those records.
    for (LostFile file : plan.takesOverStream() ? lost.all() : List.<LostFile>of()) {
      if (file.hours().filter(hours -> hours.to() > stream.frontier()).isPresent()) {
        throw file.toException();
      }
    }
  }

  private void applyRules(Repair repair, LateRecordQueue queue) {
    Settings before = stored.settings();
    Settings after = tables.settings();
    repair.judge(Long.MIN_VALUE, Long.MAX_VALUE);
    if (!before.timeZone().equals(after.timeZone())
        || Stream.of(Input.values())
            .anyMatch(input -> !before.dimensions(input).equals(after.dimensions(input)))) {
      repair.rewriteAll();
    }
    if (after.rules().horizonMillis() < before.rules().horizonMillis()) {
      // A conflict may now be a new use of its id.
      StoredRejects.remove(
          tables,
          repair,
          reject -> {
            Fact conflict = reject.asConflict();
            if (conflict != null) {
              synchronized (queue) {
                queue.queue(conflict, SourcePosition.UNKNOWN);
              }
            }
            return conflict != null;
          });
    }
  }

  private void record(RestatePlan plan, Repair repair) {
    HourRange range = plan.range();
    if (!plan.ofVersions().isEmpty()) {
      repair.markVersions(Correction.Repaired.ESTIMATED, Long.MIN_VALUE, Long.MAX_VALUE);
    }
    if (!plan.inputs().isEmpty()
        && plan.inputs().containsAll(RestatePlan.withVersions(tables.config()))) {
      repair.markVersions(Correction.Repaired.REREAD, range.from(), range.to());
    }
    List<BlockConfig> blocks =
        tables.config().blocks().stream()
            .filter(block -> request.accept() || plan.inputs().contains(block.input()))
            .toList();
    repair.atLastCommit(
        last -> {
          MappingHistory history = MappingHistory.of(stored);
          history.keptDimensionsOf(tables.config(), last);
          history.replaced(blocks, range.from(), range.to(), last);
          String streamAt = plan.takesOverStream() ? Restatement.streamPosition(stored) : null;
          new Restatement(
                  run.lock().run(),
                  stored.settings(),
                  streamAt,
                  range.isOpenEnded() ? plan.inputs() : Set.of())
              .addTo(last, tables.settings());
        });
  }

  /**
   * A wrong join key or a payments' time that is hours off leaves every record in place, and no
   * order paid.
   */
  private static void requireSomePaid(ReconcileReport report) {
    long before =
        report.sums().stream().filter(sums -> !sums.after()).mapToLong(OrderSums::paidOrders).sum();
    List<OrderSums> after = report.sums().stream().filter(OrderSums::after).toList();
    if (before > 0 && !after.isEmpty() && after.stream().allMatch(sums -> sums.paidOrders() == 0)) {
      throw new SourceCoverage.Shortfall(
          "Under this mapping no order would be paid in time, where %,d are now.".formatted(before),
          Long.MAX_VALUE,
          "Try it with \"paylake check\".");
    }
  }
}
