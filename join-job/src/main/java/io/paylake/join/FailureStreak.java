package io.paylake.join;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.flink.FailurePolicy;
import io.paylake.flink.TaskFailures;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Counts the failures since the last completed checkpoint that cannot heal, and says when to give
 * up.
 */
public final class FailureStreak implements FailurePolicy {
  private int count;

  @Override
  public synchronized Optional<PaylakeException> failed(Throwable failure) {
    List<Throwable> causes = TaskFailures.causesOf(failure);
    if (Outages.canHeal(causes) || ++count < Outages.TRIES_WITHOUT_OUTAGE) {
      return Optional.empty();
    }
    return Optional.of(
        new PaylakeException(
            "The stream failed %d times in a row, and waiting will not mend that: %s. %s"
                .formatted(count, describe(causes), wayOut(causes)),
            failure));
  }

  @Override
  public synchronized void checkpointCompleted() {
    count = 0;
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
