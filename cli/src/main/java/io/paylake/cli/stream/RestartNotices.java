package io.paylake.cli.stream;

import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.LoggerFactory;

/** Tells the user why the job restarts or a checkpoint fails, which Flink only logs. */
final class RestartNotices extends Handler implements AutoCloseable {
  private static final org.slf4j.Logger LOG = LoggerFactory.getLogger(RestartNotices.class);

  private final List<Logger> watched =
      List.of(
          Logger.getLogger("org.apache.flink.runtime.executiongraph.ExecutionGraph"),
          Logger.getLogger("org.apache.flink.runtime.checkpoint.CheckpointFailureManager"));

  RestartNotices() {
    watched.forEach(logger -> logger.addHandler(this));
  }

  @Override
  public void publish(LogRecord record) {
    Throwable failure = record.getThrown();
    if (failure == null || ExceptionUtils.getStackTrace(failure).contains(fatal())) {
      return;
    }
    String cause = ExceptionUtils.getRootCauseMessage(failure);
    if (record.getMessage().contains(" to FAILED")) {
      LOG.warn(
          "The job failed ({}). It restarts from its last checkpoint; nothing is lost.", cause);
    } else if (record.getMessage().contains("checkpoint") && !cause.contains("Coordinator")) {
      LOG.warn("A checkpoint failed ({}). Its rows are committed with the next.", cause);
    }
  }

  /** A failure from a task comes serialized, so its causes are known by name only. */
  private static String fatal() {
    return SuppressRestartsException.class.getName();
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    watched.forEach(logger -> logger.removeHandler(this));
  }
}
