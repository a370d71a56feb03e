package io.paylake.diagnostics.status;

import static io.paylake.diagnostics.status.Diagnosis.diagnosis;

import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.SourceConfig;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.common.text.RoughDuration;
import io.paylake.diagnostics.status.Diagnosis.Cause;
import io.paylake.runtime.JobHealth;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks for faults, each cause before its effects, and describes the first that it finds. */
record DiagnosisRules(Status status) {

  private static final long RECONCILE_PATIENCE = 2 * Times.DAY;
  private static final long LONGEST_BACKLOG_SECONDS = 600;
  private static final int RETENTION_WARNING_DIVISOR = 10;

  Diagnosis first() {
    var mapping = new MappingDiagnoses(status);
    var evidence = new EvidenceDiagnoses(status);
    List<Supplier<@Nullable Diagnosis>> checks =
        List.of(
            this::deletedRecords,
            this::failingJob,
            this::unreachableBroker,
            mapping::unmatchedPayments,
            this::blockedReconcile,
            this::stoppedStream,
            mapping::unusableRows,
            mapping::unusableSource,
            this::heldWatermark,
            evidence::laggingInput,
            evidence::paymentsEndEarly,
            evidence::outage,
            evidence::suspectHours,
            this::backlog,
            this::nearRetention,
            this::overdueReconcile);
    for (Supplier<@Nullable Diagnosis> check : checks) {
      Diagnosis found = check.get();
      if (found != null) {
        return found;
      }
    }
    return allWell();
  }

  private boolean running() {
    return status.stream() == Status.Stream.RUNNING;
  }

  private @Nullable Diagnosis deletedRecords() {
    for (PartitionStatus partition : status.partitions()) {
      KafkaLag.Unread unread = partition.unread();
      // A running stream may have read them since its last commit.
      if (unread != null && unread.deleted() > 0 && !running()) {
        return diagnosis(
            Cause.RECORDS_DELETED,
            "Kafka has deleted %,d unread records of %s; \"paylake run --accept-gap\" goes on"
                + " without them.",
            unread.deleted(),
            partition.name());
      }
    }
    return null;
  }

  private @Nullable Diagnosis failingJob() {
    JobHealth job = status.job();
    boolean silent = status.stream() == Status.Stream.SILENT;
    if (job != null && job.hasFailed()) {
      return diagnosis(
          Cause.CRASHED, "The job has failed, and Flink will not restart it: %s", job.failure());
    }
    if (job != null && !job.failure().isEmpty() && (silent || !job.state().equals("RUNNING"))) {
      return diagnosis(
          Cause.RESTARTING, "The job is restarting, after this failure: %s", job.failure());
    }
    if (!silent) {
      return null;
    }
    if (job == null) {
      return diagnosis(
          Cause.CRASHED,
          "The stream has neither committed (last: %s) nor stopped cleanly, and its Flink does not"
              + " answer, so it has probably crashed; \"paylake run\" resumes it.",
          ago(status.lastCommitAt()));
    }
    return diagnosis(
        Cause.COMMITS_STALLED,
        "The job is up but does not commit (last: %s)%s; check the catalog, the storage and the"
            + " checkpoints at %s.",
        ago(status.lastCommitAt()),
        bottleneck(),
        job.address());
  }

  private @Nullable Diagnosis unreachableBroker() {
    for (PartitionStatus partition : status.partitions()) {
      if (running() && partition.progress().state() == State.UNREACHABLE) {
        return diagnosis(
            Cause.BROKER_UNREACHABLE,
            "The broker of %s is unreachable, so the watermark waits at %s and no order closes until"
                + " it answers.",
            partition.name(),
            Times.format(status.watermark()));
      }
    }
    boolean ended =
        status.stream() == Status.Stream.STOPPED || status.stream() == Status.Stream.FINISHED;
    for (InputStatus input : status.inputs()) {
      String fault = input.backlog().fault();
      // While rows still come, it is only this machine that cannot reach the brokers.
      if (fault != null && !ended && !readsNow(input)) {
        return diagnosis(Cause.BROKER_UNREACHABLE, "Kafka is unreachable: %s", fault);
      }
    }
    return null;
  }

  private boolean readsNow(InputStatus input) {
    return running() && !input.progress().disorder().isEmpty();
  }

  private @Nullable Diagnosis blockedReconcile() {
    return status.obstacles().isEmpty()
        ? null
        : diagnosis(Cause.RECONCILE_BLOCKED, "%s", status.obstacles().get(0));
  }

  private @Nullable Diagnosis stoppedStream() {
    if (status.stream() == Status.Stream.STOPPED) {
      return diagnosis(
          Cause.STOPPED,
          "The stream was stopped %s, so nothing moves; \"paylake run\" resumes it.",
          ago(status.lastCommitAt()));
    }
    if (status.stream() == Status.Stream.NEVER_RUN && status.hours().sealedUntil() == Times.NONE) {
      return diagnosis(
          Cause.NEVER_RUN, "No stream has committed here; \"paylake run\" starts one.");
    }
    return null;
  }

  private @Nullable Diagnosis heldWatermark() {
    PartitionStatus holder = status.holder();
    if (!running()
        || holder == null
        || !status.stalled()
        || holder.progress().state() == State.WAITING) {
      return null;
    }
    String held =
        "The watermark stands at %s, held by %s of %s"
            .formatted(
                Times.format(status.watermark()), holder.name(), status.blockOf(holder).label());
    WatermarkConfig config = status.blockOf(holder).watermark();
    boolean reads = holder.progress().position() > holder.earlier().position();
    KafkaLag.Unread unread = holder.unread();
    if (reads && config.strategy() == WatermarkConfig.Strategy.PUNCTUATED) {
      return diagnosis(Cause.NO_MARKERS, "%s, which brings records but no watermark.marker.", held);
    }
    String why;
    if (reads && holder.progress().watermark() < status.watermark()) {
      why = "whose records are all older than that";
    } else if (reads) {
      why =
          holder.progress().newestTime() > holder.earlier().newestTime()
              ? "whose " + Config.spelling(config.strategy()) + " strategy does not move it"
              : "whose records bring no time after " + Times.format(holder.progress().newestTime());
    } else if (unread != null && unread.records() > 0) {
      why = "whose " + unread.records() + " waiting records are not being read" + bottleneck();
    } else if (status.blockOf(holder).source() instanceof SourceConfig.Files) {
      why = "of which one is still being written; the stream's log names it";
    } else {
      why = "which is silent but not confirmed empty, as under an open Kafka transaction";
    }
    return diagnosis(Cause.WATERMARK_HELD, "%s, %s.", held, why);
  }

  private @Nullable InputStatus input(Input input) {
    return status.inputs().stream().filter(each -> each.input() == input).findAny().orElse(null);
  }

  private @Nullable Diagnosis backlog() {
    for (InputStatus input : status.inputs()) {
      Long waiting = input.backlog().records();
      double rate = input.rowsPerSecond();
      double commitSeconds = status.config().checkpoints().intervalMillis() / 1000.0;
      if (running()
          && waiting != null
          && rate > 0
          && waiting / rate > LONGEST_BACKLOG_SECONDS + commitSeconds) {
        return diagnosis(
            Cause.BEHIND,
            "The stream is %,d %s behind, which takes %s to read at the present rate%s.",
            waiting,
            input.input().label(),
            RoughDuration.rough((long) (waiting / rate * 1000)),
            bottleneck());
      }
    }
    return null;
  }

  private @Nullable Diagnosis nearRetention() {
    for (PartitionStatus partition : status.partitions()) {
      KafkaLag.Unread unread = partition.unread();
      Long headroom = unread == null ? null : unread.headroomMillis();
      if (unread != null
          && headroom != null
          && headroom < unread.retentionMillis() / RETENTION_WARNING_DIVISOR) {
        return diagnosis(
            Cause.RETENTION_NEAR,
            "Kafka may delete unread records of %s in %s; read them first, or raise the topic's"
                + " retention.ms from %s.",
            partition.name(),
            RoughDuration.rough(headroom),
            Durations.format(unread.retentionMillis()));
      }
    }
    return null;
  }

  private @Nullable Diagnosis overdueReconcile() {
    HourSummary hours = status.hours();
    long since = Math.max(hours.pendingSince(), hours.lastReconcileAt());
    return hours.pendingRecords() > 0 && status.now() - since > RECONCILE_PATIENCE
        ? diagnosis(
            Cause.RECONCILE_OVERDUE,
            "%,d late records have waited for %s; run \"paylake reconcile\" every night.",
            hours.pendingRecords(),
            RoughDuration.rough(status.now() - since))
        : null;
  }

  private Diagnosis allWell() {
    String sealed = Times.format(status.hours().sealedUntil());
    if (status.stream() == Status.Stream.NEVER_RUN) {
      return diagnosis(
          Cause.LOADED, "No stream has run; loaded history is sealed up to %s.", sealed);
    }
    if (status.stream() == Status.Stream.FINISHED) {
      InputStatus orders = input(Input.ORDERS);
      long open = orders == null ? 0 : orders.progress().counts().open();
      return diagnosis(
          Cause.FINISHED,
          "The last run read all there was %s, and %s.",
          ago(status.lastCommitAt()),
          open == 0
              ? "no order is open"
              : open
                  + " orders stay open until newer records or \"paylake run --drain\" close them");
    }
    PartitionStatus holder = status.holder();
    if (holder == null && status.inputs().stream().anyMatch(DiagnosisRules::hasIdle)) {
      return diagnosis(
          Cause.QUIET,
          status.watermark() == Times.NONE
              ? "Both inputs are empty, so event time has not begun."
              : "Both inputs are quiet, so event time follows the wall clock.");
    }
    if (holder == null) {
      return diagnosis(Cause.STARTING, "The stream is starting.");
    }
    return holder.progress().watermark() == Times.NONE
        ? diagnosis(
            Cause.STARTING,
            "Event time waits for %s to bring a record, or to stay empty for idle-after.",
            holder.name())
        : diagnosis(
            Cause.FLOWING,
            "The stream is healthy: its watermark is at %s, paced by %s.",
            Times.format(status.watermark()),
            holder.name());
  }

  private static boolean hasIdle(InputStatus input) {
    return input.partitions().stream().anyMatch(each -> each.progress().state() == State.IDLE);
  }

  private String bottleneck() {
    JobHealth job = status.job();
    JobHealth.Step step = job == null ? null : job.bottleneck();
    return step == null ? "" : ", under back-pressure from \"" + step.name() + "\"";
  }

  private String ago(long time) {
    return time == Times.NONE ? "never" : RoughDuration.rough(status.now() - time) + " ago";
  }
}
