package io.paylake.cli;

import static io.paylake.common.text.TextTable.count;
import static io.paylake.common.text.TextTable.percent;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.text.TextTable;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.warehouse.table.Correction.Changes;
import io.paylake.warehouse.upkeep.Upkeep;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A batch run's report, for the terminal. */
final class ReportText {
  private static final int MOST_DAYS = 31;

  private ReportText() {}

  static void printRead(ReconcileReport report, PrintWriter out) {
    if (!report.read().isEmpty()) {
      var read = new TextTable("input", "read", "queued", "filtered", "rejected");
      report
          .read()
          .forEach(
              (input, rows) ->
                  read.row(
                      input.label(),
                      rows.read(),
                      rows.late(),
                      rows.filtered() + rows.deletes() + rows.superseded(),
                      rows.rejected()));
      out.println(read);
    }
  }

  static void print(ReconcileReport report, PrintWriter out) {
    printRead(report, out);
    if (!report.days().isEmpty()) {
      printDays(report.days(), out);
      out.println(inputs(report));
    }
    out.println(conclusion(report));
    report.supersededUpdates().entrySet().stream()
        .filter(updates -> updates.getValue() > 0)
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            updates ->
                out.printf(
                    "Updates of %s that changed nothing: %s.%n",
                    updates.getKey().label(), count(updates.getValue())));
    Upkeep.Result upkeep = report.upkeep();
    long keptOut =
        report.total(Input.ORDERS, Changes::removed)
            + report.total(Input.PAYMENTS, Changes::removed);
    if (keptOut > 0) {
      out.printf("Records of deleted orders that were taken or kept out: %s.%n", count(keptOut));
    }
    if (!upkeep.equals(Upkeep.Result.NONE)) {
      out.printf(
          "Upkeep: files merged %s into %s, rows aged out %s, snapshots expired %s, orphans %s.%n",
          count(upkeep.filesCompacted()),
          count(upkeep.filesWritten()),
          count(upkeep.rowsAgedOut()),
          count(upkeep.snapshotsExpired()),
          count(upkeep.orphansRemoved()));
    }
    if (report.pending() > 0) {
      out.printf(
          "%s pending until the stream has sealed %s.%n",
          report.pending() == 1 ? "1 record stays" : count(report.pending()) + " records stay",
          report.pending() == 1 ? "its hour and the window after it" : "their hours");
    }
    if (report.suspectHours() > 0) {
      out.printf(
          "%s still suspect, for the backlog of a silent producer is not in; \"paylake status\" names it. If none will come, load an export or run \"paylake reconcile --accept\".%n",
          report.suspectHours() == 1 ? "1 hour is" : count(report.suspectHours()) + " hours are");
    }
    out.flush();
  }

  private static void printDays(List<ReconcileReport.Day> days, PrintWriter out) {
    int hidden = Math.max(0, days.size() - MOST_DAYS);
    if (hidden > 0) {
      out.printf("The last %d of %s days; --format json has all.%n", MOST_DAYS, count(days.size()));
    }
    var table =
        new TextTable(
            "day",
            "orders",
            "applied",
            "verdicts changed",
            "pay rate before",
            "after",
            "late",
            "of usual");
    for (ReconcileReport.Day day : days.subList(hidden, days.size())) {
      long usual = day.usualLate().orElse(0);
      table.row(
          day.date(),
          day.ordersAfter(),
          day.applied(),
          day.verdictsChanged(),
          percent(day.paidBefore(), day.ordersBefore()),
          percent(day.paidAfter(), day.ordersAfter()),
          day.late(),
          usual == 0 ? "-" : String.format(Locale.ROOT, "%.1fx", (double) day.late() / usual));
    }
    out.println(table);
  }

  private static TextTable inputs(ReconcileReport report) {
    var table =
        new TextTable(
            "input", "applied", "stored", "evicted", "duplicate", "conflict", "superseded");
    for (Input input : Input.values()) {
      table.row(
          input.label(),
          report.total(input, Changes::applied),
          report.total(input, Changes::inserted),
          report.total(input, Changes::evicted),
          report.total(input, Changes::duplicates),
          report.total(input, Changes::conflicts),
          report.total(input, Changes::superseded));
    }
    return table;
  }

  private static String conclusion(ReconcileReport report) {
    if (report.readyUntil() == Times.NONE) {
      return "Nothing to reconcile: no hour is sealed yet.";
    }
    String until = Times.format(report.readyUntil());
    if (report.hours().isEmpty()) {
      return "Nothing to reconcile up to " + until + ".";
    }
    String hours = report.hours().size() == 1 ? "1 hour" : count(report.hours().size()) + " hours";
    return report.dryRun()
        ? "A dry run: nothing was changed. A run would reconcile %s, up to %s."
            .formatted(hours, until)
        : "Reconciled %s in %s, up to %s.".formatted(hours, report.runId(), until);
  }
}
