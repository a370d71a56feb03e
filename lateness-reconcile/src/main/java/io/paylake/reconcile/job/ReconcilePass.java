package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.table.Correction;
import java.util.List;
import java.util.Map;

/** One pass over the ready time: it plans and computes when made, and can then be committed. */
public final class ReconcilePass {
  private final Warehouse warehouse;
  private final Readiness readiness;
  private final Planner planner;
  private final TimeRanges cleared = new TimeRanges();
  private final VersionLookup lookup;
  private final PendingLateRecords pending;
  private final boolean judged;
  private final BatchOutput output;
  private final List<Correction> corrections;

  /** Plans the run with this id, and has Flink compute it if there is any row to judge. */
  public ReconcilePass(
      Warehouse warehouse, String runId, long now, ReconcileRequest request, BatchOptions options) {
    var run = new Plan.Run(runId, now, request.dryRun());
    this.warehouse = warehouse;
    this.readiness = Readiness.of(warehouse);
    long cursor = RunCommitter.cursor(warehouse);
    this.planner = new Planner(warehouse, readiness.readyUntil(), cursor);
    readiness.suspectHours().stream()
        .filter(hour -> canClear(hour, request))
        .forEach(cleared::addHourOf);
    TimeRanges forced =
        request.forcesRange() ? planner.readyHours(request.from(), request.to()) : new TimeRanges();
    TimeRanges asked = planner.newHours().addAll(cleared).addAll(forced);
    this.lookup = planner.lookUp(forced);
    this.pending = lookup.pending();
    boolean nothingNew =
        asked.isEmpty()
            && cursor == readiness.readyUntil()
            && pending.ready() == 0
            && pending.relevant() == RunCommitter.countedPending(warehouse);
    TimeRanges required = nothingNew ? new TimeRanges() : planner.required(asked, lookup);
    this.judged = !required.isEmpty();
    Plan plan = required.isEmpty() ? null : planner.plan(run, required, lookup, options);
    this.output = plan != null && plan.hasRows() ? BatchJob.run(plan, options) : BatchOutput.NONE;
    this.corrections = corrections(run, asked);
  }

  /** Returns the rows of {@code corrections}, in order of time. */
  public List<Correction> corrections() {
    return corrections;
  }

  /** Returns the end of the time that this pass makes exact, or {@link Times#NONE}. */
  public long readyUntil() {
    return readiness.readyUntil();
  }

  /** Returns the number of late records that are left for a later run. */
  public long stillPending() {
    return pending.waiting();
  }

  /** Returns the number of hours that stay suspect. */
  public int stillSuspect() {
    return readiness.suspectHours().size() - (int) cleared.hours().count();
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

  public void commit(BatchLock lock) {
    if (judged || !lookup.superseded().rowsByFile().isEmpty()) {
      new RunCommitter(warehouse, lock, planner.snapshots(), readiness.readyUntil())
          .commit(
              lookup.superseded().removeFrom(planner.pending(), output),
              corrections,
              pending.relevant() - pending.ready(),
              PerInput.of(input -> supersededUpdates(input) + pending.readyUpdates(input)));
    }
  }

  private boolean canClear(long hour, ReconcileRequest request) {
    long complete = hour + Times.HOUR + warehouse.settings().rules().windowMillis();
    boolean accepted =
        request.accept() && hour + Times.HOUR > request.from() && hour < request.to();
    return hour < readiness.readyUntil() && (accepted || readiness.paymentsWatermark() >= complete);
  }

  /** An hour gets a row if it was asked for, or if the job changed it. */
  private List<Correction> corrections(Plan.Run run, TimeRanges asked) {
    Map<Long, HourFigures> figures = output.figures();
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
                    .toRow(run, hour, cleared.contains(hour)))
        .toList();
  }
}
