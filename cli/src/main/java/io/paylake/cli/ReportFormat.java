package io.paylake.cli;

import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import java.io.PrintWriter;
import java.util.function.Consumer;

/** How a report is printed: for a person, or for a program. */
enum ReportFormat {
  TEXT,
  JSON;

  /** Prints a run's report to {@code out}, and its notices to {@code err}. */
  Reconciler.Listener printer(PrintWriter out, PrintWriter err) {
    Consumer<ReconcileReport> print =
        this == JSON
            ? report -> ReportJson.print(report, out)
            : report -> ReportText.print(report, out);
    return new Reconciler.Listener(print, err::println);
  }
}
