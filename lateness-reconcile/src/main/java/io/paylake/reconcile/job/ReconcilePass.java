package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.TakenRecords;
import io.paylake.warehouse.table.Correction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** One pass over the ready time: it plans and computes when made, and can then be committed. */
public final class ReconcilePass {
  private final Warehouse warehouse;
  private final Readiness readiness;
  private final Repair repair;
  private final long judgedUntil;
  private final Planner planner;
  private final HeldHours losses;
  private final SuspectHours suspect;
  private final VersionLookup lookup;
  private final PendingLateRecords pending;
  private final boolean judged;
  private final BatchOutput output;
  private final List<Correction> corrections;

  /** Plans the run with this id, and has Flink compute it if there is any row to judge. */
  public ReconcilePass(
      Warehouse warehouse,
      String runId,
      long now,
      ReconcileRequest request,
      Repair repair,
      List<LostFile> lost,
      BatchOptions options) {
    var run =
        new Plan.Run(
            runId,
            now,
            request.dryRun(),
            repair.command() != null,
            repair.rewritesAll(),
            repair.attemptsReread());
    this.repair = repair;
    this.warehouse = warehouse;
    this.readiness =
        Readiness.of(warehouse, repair.sealedUntil().orElseGet(warehouse.frontier()::read));
    this.judgedUntil = repair.sealedUntil().orElse(readiness.readyUntil());
    long cursor = RunCommitter.cursor(warehouse);
    this.losses = new HeldHours(warehouse, lost, repair, judgedUntil);
    this.planner = new Planner(warehouse, repair.staged(), judgedUntil, losses.held(), cursor);
    this.suspect = new SuspectHours(warehouse, readiness.stream());
    var clearable = new TimeRanges();
    suspect.uncleared().stream()
        .filter(
            hour ->
                hour < readiness.readyUntil() && (request.accepts(hour) || suspect.isHeard(hour)))
        .filter(hour -> !losses.held().contains(hour))
        .forEach(clearable::addHourOf);
    if (request.forcesRange()) {
      repair.judge(request.from(), request.to());
    }
    TimeRanges forced = planner.readyHours(losses.due().addAll(repair.hours()));
    TimeRanges asked = planner.newHours().addAll(clearable).addAll(forced);
    this.lookup = planner.lookUp(forced);
    this.pending = lookup.pending();
    boolean nothingNew =
        asked.isEmpty()
            && cursor == judgedUntil
            && pending.ready() == 0
            && pending.relevant() == RunCommitter.countedPending(warehouse);
    TimeRanges required = nothingNew ? new TimeRanges() : planner.required(asked, lookup);
    this.judged = !required.isEmpty();
    Plan plan = required.isEmpty() ? null : planner.plan(run, required, lookup, options);
    this.output = plan != null && plan.hasRows() ? BatchJob.run(plan, options) : BatchOutput.NONE;
    Map<Long, HourFigures> figures = new HashMap<>(output.figures());
    addStagedRemovals(figures);
    corrections(run, figures, asked, hour -> false).forEach(suspect::addInserted);
    this.corrections =
        corrections(
            run,
            figures,
            asked,
            hour ->
                clearable.contains(hour) && (request.accepts(hour) || suspect.hasBacklog(hour)));
  }

  /** Returns the rows of {@code corrections}, in order of time. */
  public List<Correction> corrections() {
    return corrections;
  }

  /** Returns the end of the time that this pass makes exact, or {@link Times#NONE}. */
  public long readyUntil() {
    return readiness.readyUntil();
  }

  /** Returns a repair's judged orders, before and after. */
  public List<OrderSums> sums() {
    return output.sums();
  }

  /** Returns the number of late records that are left for a later run. */
  public long stillPending() {
    return pending.waiting();
  }

  /** Returns the number of hours that stay suspect. */
  public int stillSuspect() {
    return suspect.uncleared().size()
        - (int) corrections.stream().filter(Correction::cleared).count();
  }

  /** Returns the number of an input's deferred updates that lost to a stored row. */
  public long supersededUpdates(Input input) {
    return lookup.supersededCount(input);
  }

  /** Returns how many orders of the judged hours use an id again too soon. */
  public long recurringOrders() {
    return output.figures().values().stream().mapToLong(HourFigures::recurringOrders).sum();
  }

  /** Returns how many orders of the judged hours stand. */
  public long standingOrders() {
    return output.figures().values().stream().mapToLong(HourFigures::ordersAfter).sum();
  }

  /**
   * After the commit, names the stored rows that the corrected state of their file no longer has.
   */
  public List<String> vanishedRows() {
    return CorrectedFile.describeVanished(
        output.correctedFiles(), warehouse, readiness.readyUntil());
  }

  /** Returns the lost files whose rows it writes again. */
  public List<LostFile> rebuiltFiles() {
    return losses.replaced();
  }

  public void commit(BatchLock lock) {
    if (!judged
        && repair.command() == null
        && !losses.changesWhatIsOwed()
        && lookup.superseded().rowsByFile().isEmpty()) {
      return;
    }
    for (Input input : Input.values()) {
      repair.took(
          TakenRecords.Kind.UPDATES, input, supersededUpdates(input) + pending.readyUpdates(input));
    }
    repair.atLastCommit(
        last ->
            RunCommitter.setCursor(
                readiness.readyUntil(), pending.relevant() - pending.ready(), last));
    repair.atLastCommit(losses::addTo);
    new RunCommitter(warehouse, lock, repair, planner.snapshots(), judgedUntil)
        .commit(lookup.superseded().removeFrom(planner.pending(), output), corrections);
  }

  /** An hour gets a row if it was asked for, or if the job changed it. */
  private List<Correction> corrections(
      Plan.Run run, Map<Long, HourFigures> figures, TimeRanges asked, LongPredicate cleared) {
    var hours = new TimeRanges().addAll(asked);
    figures.forEach(
        (hour, counted) -> {
          if (counted.changed()) {
            hours.addHourOf(hour);
          }
        });
    return hours
        .hours()
        .mapToObj(
            hour ->
                figures
                    .getOrDefault(hour, new HourFigures())
                    .toRow(
                        run,
                        hour,
                        cleared.test(hour),
                        repair.describe(hour, readiness.readyUntil())))
        .toList();
  }

  private void addStagedRemovals(Map<Long, HourFigures> figures) {
    for (Input input : Input.values()) {
      repair
          .removedByHour(input)
          .forEach(
              (hour, rows) ->
                  figures
                      .computeIfAbsent(hour, unused -> new HourFigures())
                      .addRemoved(input, rows));
    }
    output.sums().stream()
        .filter(sums -> !sums.after())
        .collect(Collectors.toMap(sums -> Times.hourOf(sums.time()), sums -> sums, OrderSums::plus))
        .forEach(
            (hour, sums) ->
                figures
                    .computeIfAbsent(hour, unused -> new HourFigures())
                    .setBefore(sums.orders(), sums.paidOrders()));
  }
}
