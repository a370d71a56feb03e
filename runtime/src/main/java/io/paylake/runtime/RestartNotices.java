package io.paylake.runtime;

import io.paylake.flink.TaskFailures;
import io.paylake.join.commit.ThrottledWarning;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells the user why the job restarts or a checkpoint fails, which Flink only logs. */
final class RestartNotices extends Handler implements AutoCloseable {
  private final ThrottledWarning warning = new ThrottledWarning();

  private final List<Logger> watched =
      List.of(
          Logger.getLogger("org.apache.flink.runtime.executiongraph.ExecutionGraph"),
          Logger.getLogger("org.apache.flink.runtime.jobmaster.JobMaster"),
          Logger.getLogger("org.apache.flink.runtime.checkpoint.CheckpointCoordinator"),
          Logger.getLogger("org.apache.flink.runtime.checkpoint.CheckpointFailureManager"));

  RestartNotices() {
    watched.forEach(logger -> logger.addHandler(this));
  }

  @Override
  public void publish(LogRecord record) {
    Throwable failure = record.getThrown();
    String message = String.valueOf(record.getMessage());
    if (message.startsWith("Completed checkpoint")) {
      warning.passed("Checkpoints complete again.");
    }
    if (failure == null || TaskFailures.isFatal(failure)) {
      return;
    }
    String cause = ExceptionUtils.getRootCauseMessage(failure);
    if (message.contains(" to FAILED") || message.contains("global failure")) {
      failed("The job failed", cause);
    } else if (message.contains("checkpoint") && !cause.contains("Coordinator")) {
      failed("A checkpoint failed", cause);
    }
  }

  /** One cause fails tasks, checkpoints and savepoints by turns, so its last words name it. */
  void failed(String what, String cause) {
    String kind = cause.substring(cause.lastIndexOf(':') + 1).replaceAll("\\S*[/\\d]\\S*|\\W", "");
    warning.failed(kind, "%s (%s). The stream tries again.".formatted(what, cause), null);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    watched.forEach(logger -> logger.removeHandler(this));
  }
}
