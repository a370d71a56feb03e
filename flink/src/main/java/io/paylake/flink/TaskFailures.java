package io.paylake.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException;
import org.apache.flink.util.SerializedThrowable;

/** Tells Flink what a failure means. */
public final class TaskFailures {
  private static final int LONGEST_CHAIN = 50;

  private TaskFailures() {}

  /** Returns a failure after which Flink does not restart the job. */
  public static RuntimeException fatal(Throwable cause) {
    return new SuppressRestartsException(cause);
  }

  /** A failure from a task comes serialized, so its causes are known by name only. */
  public static boolean isFatal(Throwable failure) {
    return ExceptionUtils.getStackTrace(failure)
        .contains(SuppressRestartsException.class.getName());
  }

  /** Returns what a task throws when it was interrupted because Flink is ending it. */
  public static RuntimeException cancelled(Throwable cause) {
    return new CancelTaskException(cause);
  }

  /** Returns a failure and its causes. What has crossed Flink's RPC is serialized, at any depth. */
  public static List<Throwable> causesOf(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    Throwable cause = failure;
    while (cause != null && causes.size() < LONGEST_CHAIN) {
      cause = SerializedThrowable.get(cause, TaskFailures.class.getClassLoader());
      causes.add(cause);
      cause = cause.getCause();
    }
    return causes;
  }

  /** Returns the savepoint of a job that failed while it was stopping with one. */
  public static Optional<String> savepointOfFailedStop(Throwable failure) {
    return causesOf(failure).stream()
        .filter(StopWithSavepointStoppingException.class::isInstance)
        .map(cause -> ((StopWithSavepointStoppingException) cause).getSavepointPath())
        .findFirst();
  }
}
