package io.paylake.diagnostics.status;

import io.paylake.common.Counts;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.RoughDuration;
import io.paylake.common.text.TextTable;
import io.paylake.runtime.JobHealth;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints a status for a person. Its last line is the diagnosis. */
public record StatusText(Status status, PrintWriter out) {

  private static final int MOST_UNUSABLE = 5;

  public void print(Diagnosis diagnosis) {
    HourSummary hours = status.hours();
    JobHealth job = status.job();
    line("stream", Config.spelling(status.stream()) + (job == null ? "" : ", " + job.address()));
    if (!status.inputs().isEmpty()) {
      long checkpoint = status.inputs().get(0).latest().checkpointId();
      line("last commit", dated(status.lastCommitAt()) + ", of checkpoint " + checkpoint);
      line("watermark", dated(status.watermark()));
      PartitionStatus holder = status.holder();
      line("held back by", holder == null ? "no partition" : holder.name());
      List<String> idle =
          status.partitions().stream()
              .filter(each -> each.progress().state() == State.IDLE)
              .map(PartitionStatus::name)
              .toList();
      line("idle", idle.isEmpty() ? "no partition" : String.join(", ", idle));
    }
    status.unusable().stream()
        .limit(MOST_UNUSABLE)
        .forEach(
            source ->
                line(
                    "nothing usable",
                    "%s (%,d rows, as %s)"
                        .formatted(source.name(), source.rows(), source.block().label())));
    line("sealed until", Times.format(hours.sealedUntil()));
    line("last seal", dated(hours.lastSealAt()));
    line("last reconcile", dated(hours.lastReconcileAt()));
    line("suspect hours", TextTable.count(hours.suspect()));
    line(
        "to reconcile",
        "hours: %s, late records: %s"
            .formatted(
                TextTable.count(hours.unreconciled()), TextTable.count(hours.pendingRecords())));
    status.obstacles().stream()
        .filter(each -> !each.equals(diagnosis.sentence()))
        .forEach(each -> line("obstacle", each));
    if (hours.otherMappingAdvice() != null) {
      line("other mapping", hours.otherMappingAdvice());
    }
    if (!status.inputs().isEmpty()) {
      out.println();
      inputs().print(out);
    }
    if (job != null && !job.steps().isEmpty()) {
      out.println();
      steps(job).print(out);
    }
    out.println();
    out.println(diagnosis.sentence());
  }

  private TextTable inputs() {
    var table =
        new TextTable(
            "input",
            "watermark",
            "behind",
            "lag",
            "rows/s",
            "read",
            "open",
            "late",
            "rejected",
            "deletes",
            "headroom");
    for (InputStatus input : status.inputs()) {
      Counts total = input.progress().counts();
      long watermark = input.progress().watermark();
      table.row(
          input.input().label(),
          Times.format(watermark),
          span(watermark == Times.NONE ? null : status.now() - watermark),
          input.backlog().records() == null ? "-" : input.backlog().records(),
          Math.round(input.rowsPerSecond()),
          total.read(),
          total.open(),
          TextTable.percent(total.late(), total.read()),
          TextTable.percent(total.rejected(), total.read()),
          total.deletes(),
          span(input.backlog().headroomMillis()));
    }
    return table;
  }

  private static TextTable steps(JobHealth job) {
    var table = new TextTable("step", "back-pressured", "skew");
    for (JobHealth.Step step : job.steps()) {
      table.row(
          step.name(),
          Math.round(100 * step.backPressured()) + "%",
          String.format(Locale.ROOT, "%.1fx", step.skew()));
    }
    return table;
  }

  private static String span(@Nullable Long millis) {
    return millis == null ? "-" : RoughDuration.rough(millis);
  }

  private String dated(long time) {
    return time == Times.NONE
        ? "none"
        : Times.format(time) + " (" + RoughDuration.rough(status.now() - time) + " ago)";
  }

  private void line(String label, String value) {
    out.printf("%-16s%s%n", label, value);
  }
}
