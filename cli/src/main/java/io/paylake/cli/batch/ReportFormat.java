package io.paylake.cli.batch;

import io.paylake.reconcile.Report;
import java.io.PrintWriter;

/** How a batch run's report is printed. */
public enum ReportFormat {
  TEXT,
  JSON;

  public void print(Report report, PrintWriter out) {
    if (this == JSON) {
      ReportJson.print(report, out);
    } else {
      ReportText.print(report, out);
    }
  }
}
