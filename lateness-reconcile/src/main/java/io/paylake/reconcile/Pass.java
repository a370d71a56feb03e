package io.paylake.reconcile;

import io.paylake.common.Times;
import io.paylake.reconcile.commit.Lease;
import io.paylake.reconcile.commit.Publisher;
import io.paylake.reconcile.job.HourFigures;
import io.paylake.reconcile.job.Outcome;
import io.paylake.reconcile.plan.Backlog;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.Planner;
import io.paylake.reconcile.plan.Readiness;
import io.paylake.reconcile.plan.Sizing;
import io.paylake.reconcile.plan.TimeRanges;
import io.paylake.reconcile.upkeep.Upkeep;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.Correction;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One pass over the ready time: it plans and computes when made, and can then be committed. */
final class Pass {
  private final Warehouse warehouse;
  private final Plan.Run run;
  private final Readiness readiness;
  private final Planner planner;
  private final TimeRanges cleared = new TimeRanges();
  private final TimeRanges recorded;
  private final boolean judged;
  private final Outcome outcome;
  private final Report report;

  Pass(
      Warehouse warehouse,
      Plan.Run run,
      Request request,
      Sizing sizing,
      Function<Plan, Outcome> job) {
    this.warehouse = warehouse;
    this.run = run;
    this.readiness = Readiness.of(warehouse);
    long cursor = Publisher.cursor(warehouse);
    this.planner = new Planner(warehouse, readiness.readyUntil(), cursor);
    readiness.suspectHours().stream()
        .filter(hour -> canClear(hour, request))
        .forEach(cleared::addHourOf);
    this.recorded = planner.newHours().addAll(cleared);
    if (request.forcesRange()) {
      recorded.addAll(planner.readyHours(request.from(), request.to()));
    }
    Backlog backlog = planner.backlog();
    boolean settled =
        recorded.isEmpty()
            && cursor == readiness.readyUntil()
            && backlog.ready() == 0
            && backlog.relevant() == Publisher.countedPending(warehouse);
    TimeRanges due = settled ? new TimeRanges() : planner.due(recorded);
    this.judged = !due.isEmpty();
    Plan plan = due.isEmpty() ? null : planner.plan(run, due, sizing);
    this.outcome = plan != null && plan.hasRows() ? job.apply(plan) : new Outcome();
    this.report = summarise();
  }

  Report report() {
    return report;
  }

  void commit(Lease lease) {
    if (judged) {
      Backlog backlog = planner.backlog();
      new Publisher(warehouse, lease, planner.pins(), readiness.readyUntil())
          .publish(outcome, report.hours(), backlog.relevant() - backlog.ready());
    }
  }

  private boolean canClear(long hour, Request request) {
    long complete = hour + Times.HOUR + warehouse.settings().rules().windowMillis();
    boolean accepted =
        request.accept() && hour + Times.HOUR > request.from() && hour < request.to();
    return hour < readiness.readyUntil() && (accepted || readiness.paymentsWatermark() >= complete);
  }

  private Report summarise() {
    outcome
        .figures()
        .forEach(
            (hour, figures) -> {
              if (figures.changed()) {
                recorded.addHourOf(hour);
              }
            });
    List<Correction> hours = recorded.hours().mapToObj(this::correction).toList();
    return new Report(
        run.id(),
        run.dry(),
        readiness.readyUntil(),
        hours,
        Report.days(warehouse, hours),
        planner.backlog().waiting(),
        readiness.suspectHours().size() - (int) cleared.hours().count(),
        Map.of(),
        Upkeep.Result.NONE);
  }

  private Correction correction(long hour) {
    HourFigures figures = outcome.figures().getOrDefault(hour, new HourFigures());
    return figures.toRow(run, hour, cleared.contains(hour));
  }
}
