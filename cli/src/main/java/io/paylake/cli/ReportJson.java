package io.paylake.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.warehouse.table.Correction.Changes;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** A batch run's report, as one JSON object. */
final class ReportJson {
  private ReportJson() {}

  static void print(ReconcileReport report, PrintWriter out) {
    long until = report.readyUntil();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("run_id", report.dryRun() ? null : report.runId())
            .put("dry_run", report.dryRun())
            .put("reconciled_until", until == Times.NONE ? null : Times.format(until))
            .put("hours", report.hours().size())
            .put("applied", report.applied())
            .put("verdicts_changed", report.verdictsChanged())
            .put("pending", report.pending())
            .put("suspect_hours", report.suspectHours());
    for (Input input : Input.values()) {
      addInput(report, input, json.putObject(input.label()));
    }
    json.putObject("upkeep")
        .put("files_compacted", report.upkeep().filesCompacted())
        .put("files_written", report.upkeep().filesWritten())
        .put("rows_aged_out", report.upkeep().rowsAgedOut())
        .put("snapshots_expired", report.upkeep().snapshotsExpired())
        .put("orphans_removed", report.upkeep().orphansRemoved());
    var days = json.putArray("days");
    report.days().forEach(day -> addDay(day, days.addObject()));
    out.println(json.toPrettyString());
  }

  private static void addInput(ReconcileReport report, Input input, ObjectNode json) {
    var rows = report.read().get(input);
    if (rows != null) {
      json.put("read", rows.read())
          .put("queued", rows.late())
          .put("filtered", rows.filtered())
          .put("rejected", rows.rejected())
          .put("deletes", rows.deletes());
    }
    json.put("applied", report.total(input, Changes::applied))
        .put("stored", report.total(input, Changes::inserted))
        .put("evicted", report.total(input, Changes::evicted))
        .put("duplicates", report.total(input, Changes::duplicates))
        .put("conflicts", report.total(input, Changes::conflicts))
        .put("superseded", report.total(input, Changes::superseded))
        .put("removed", report.total(input, Changes::removed))
        .put("updates_without_effect", report.supersededUpdates().get(input));
  }

  private static void addDay(ReconcileReport.Day day, ObjectNode json) {
    json.put("day", day.date().toString())
        .put("applied", day.applied())
        .put("verdicts_changed", day.verdictsChanged())
        .put("orders_before", day.ordersBefore())
        .put("paid_before", day.paidBefore())
        .put("pay_rate_before", rate(day.paidBefore(), day.ordersBefore()))
        .put("orders_after", day.ordersAfter())
        .put("paid_after", day.paidAfter())
        .put("pay_rate_after", rate(day.paidAfter(), day.ordersAfter()))
        .put("late", day.late())
        .put("usual_late", day.usualLate().isPresent() ? (Long) day.usualLate().getAsLong() : null);
  }

  private static @Nullable Double rate(long paid, long orders) {
    return orders == 0 ? null : (double) paid / orders;
  }
}
