package io.paylake.join;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.SerializedThrowable;

/**
 * Counts the failures since the last completed checkpoint that cannot heal, and says when to give
 * up.
 */
public final class FailureStreak {
  private static final int LONGEST_CHAIN = 50;

  private int count;

  /** Takes a failure, and returns the one that is to end the job, if its tries are used up. */
  public synchronized Optional<PaylakeException> failed(Throwable failure) {
    List<Throwable> causes = causesOf(failure);
    if (Outages.canHeal(causes) || ++count < Outages.TRIES_WITHOUT_OUTAGE) {
      return Optional.empty();
    }
    return Optional.of(
        new PaylakeException(
            "The stream failed %d times in a row, and waiting will not mend that: %s. %s"
                .formatted(count, describe(causes), wayOut(causes)),
            failure));
  }

  synchronized void checkpointCompleted() {
    count = 0;
  }

  /** What has crossed Flink's RPC is serialized, at any depth. */
  private static List<Throwable> causesOf(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    Throwable cause = failure;
    while (cause != null && causes.size() < LONGEST_CHAIN) {
      cause = SerializedThrowable.get(cause, FailureStreak.class.getClassLoader());
      causes.add(cause);
      cause = cause.getCause();
    }
    return causes;
  }

  private static String describe(List<Throwable> causes) {
    return causes.stream()
        .filter(PaylakeException.class::isInstance)
        .findFirst()
        .map(Throwable::getMessage)
        .orElseGet(() -> ExceptionUtils.getMessage(causes.get(causes.size() - 1)))
        .strip()
        .replaceAll("\\s*\\R\\s*", " ")
        .replaceFirst("[.:]$", "");
  }

  private static String wayOut(List<Throwable> causes) {
    if (causes.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      return "Give it more memory, as in PAYLAKE_JAVA_OPTS=-Xmx8g or with larger TaskManagers. Then \"paylake run\" resumes from the last checkpoint.";
    }
    if (Outages.isOfState(causes)) {
      return "Its state cannot be read. \"paylake run --recover\" passes over a damaged checkpoint, and starts from the warehouse if no other fits. If that fails alike, move the checkpoints away first.";
    }
    return "The log has the stack trace. Once the cause is mended, \"paylake run\" resumes from the last checkpoint.";
  }
}
