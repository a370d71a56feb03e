package io.paylake.diagnostics.status;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.paylake.common.Counts;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.runtime.JobHealth;
import org.jspecify.annotations.Nullable;

/** A status for a program. Times are in UTC, and what is not known is null. */
public final class StatusJson {
  private StatusJson() {}

  public static String of(Status status, Diagnosis diagnosis) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    HourSummary hours = status.hours();
    PartitionStatus holder = status.holder();
    json.put("healthy", diagnosis.healthy())
        .put("cause", Config.spelling(diagnosis.cause()))
        .put("stream", Config.spelling(status.stream()))
        .put("last_commit_at", time(status.lastCommitAt()))
        .put(
            "last_checkpoint",
            status.inputs().isEmpty() ? null : status.inputs().get(0).latest().checkpointId())
        .put("watermark", time(status.watermark()))
        .put("held_back_by", holder == null ? null : holder.name())
        .put("sealed_until", time(hours.sealedUntil()))
        .put("last_seal_at", time(hours.lastSealAt()))
        .put("last_reconcile_at", time(hours.lastReconcileAt()))
        .put("suspect_hours", hours.suspect())
        .put("unreconciled_hours", hours.unreconciled())
        .put("other_mapping_hours", hours.otherMapping())
        .put("pending_late_records", hours.pendingRecords());
    ObjectNode inputs = json.putObject("inputs");
    status.inputs().forEach(input -> write(input, inputs.putObject(input.input().label())));
    status.silent().forEach(json.putArray("silent_partitions")::add);
    status.obstacles().forEach(json.putArray("reconcile_obstacles")::add);
    var unusable = json.putArray("unusable_sources");
    status
        .unusable()
        .forEach(
            source ->
                unusable
                    .addObject()
                    .put("block", source.block().label())
                    .put("name", source.name())
                    .put("rows", source.rows()));
    JobHealth job = status.job();
    if (job == null) {
      json.putNull("flink");
    } else {
      write(job, json.putObject("flink"));
    }
    return json.put("diagnosis", diagnosis.sentence()).toPrettyString();
  }

  private static void write(InputStatus input, ObjectNode json) {
    json.put("watermark", time(input.progress().watermark()))
        .put("lag", input.backlog().records())
        .put("rows_per_second", input.rowsPerSecond())
        .put("open", input.progress().counts().open())
        .put("retention_headroom_ms", input.backlog().headroomMillis())
        .put("broker_fault", input.backlog().fault());
    write(input.progress().counts(), json.putObject("total"));
    write(input.recent(), json.putObject("recent").put("span_ms", input.spanMillis()));
    var partitions = json.putArray("partitions");
    for (PartitionStatus partition : input.partitions()) {
      KafkaLag.Unread unread = partition.unread();
      partitions
          .addObject()
          .put("name", partition.name())
          .put("state", partition.progress().state().label())
          .put("position", partition.progress().position())
          .put("watermark", time(partition.progress().watermark()))
          .put("lag", unread == null ? null : unread.records());
    }
  }

  private static void write(Counts counts, ObjectNode json) {
    json.put("read", counts.read())
        .put("stored", counts.stored())
        .put("late", counts.late())
        .put("duplicates", counts.duplicates())
        .put("filtered", counts.filtered())
        .put("rejected", counts.rejected())
        .put("superseded", counts.superseded())
        .put("deferred", counts.deferred())
        .put("deletes", counts.deletes());
  }

  private static void write(JobHealth job, ObjectNode json) {
    var steps = json.put("address", job.address()).put("state", job.state()).putArray("steps");
    for (JobHealth.Step step : job.steps()) {
      steps
          .addObject()
          .put("name", step.name())
          .put("back_pressured", step.backPressured())
          .put("skew", step.skew());
    }
  }

  private static @Nullable String time(long time) {
    return time == Times.NONE ? null : Times.format(time);
  }
}
