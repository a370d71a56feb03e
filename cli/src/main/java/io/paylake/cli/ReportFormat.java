package io.paylake.cli;

import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import java.io.PrintWriter;

/** How a report is printed: for a person, or for a program. */
enum ReportFormat {
  TEXT,
  JSON;

  /** Prints a run's report to {@code out}, and its notices to {@code err}. */
  Reconciler.Listener printer(PrintWriter out, PrintWriter err) {
    return new Reconciler.Listener(report -> print(report, out), err::println);
  }

  private void print(ReconcileReport report, PrintWriter out) {
    if (this == JSON) {
      ReportJson.print(report, out);
    } else {
      ReportText.print(report, out);
    }
  }
}
