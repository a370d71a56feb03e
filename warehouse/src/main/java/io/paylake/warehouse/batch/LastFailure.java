package io.paylake.warehouse.batch;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Warehouse;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Why the last batch run failed, kept in a property of {@code corrections} until one succeeds. */
final class LastFailure {
  private static final String PROPERTY = "paylake.last-failure";
  private static final int MOST_CHARACTERS = 2_000;
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i).*(secret|password|token|credential|key|uri|header).*");
  private static final Pattern SECRET_IN_TEXT =
      Pattern.compile(
          "(?i)(?<=://)[^/\\s]+(?=@)|(?<=password=|token=|signature=|credential=|secret=)[^\\s&;]+");

  private LastFailure() {}

  static Optional<String> in(Map<String, String> corrections) {
    return Optional.ofNullable(corrections.get(PROPERTY));
  }

  static void record(
      RunId run, RuntimeException failure, Warehouse warehouse, GuardedCommit commit) {
    // A library's own message may quote anything, and whoever can read the table can read this.
    String reason =
        failure instanceof PaylakeException
            ? withoutSecrets(String.valueOf(failure.getMessage()), warehouse)
            : failure.getClass().getSimpleName()
                + ". Run \"paylake reconcile\", which prints the cause.";
    commit.set(
        PROPERTY,
        "The last batch run, %s, failed at %s: %s"
            .formatted(
                run,
                Times.format(System.currentTimeMillis() / Times.SECOND * Times.SECOND),
                reason
                    .substring(0, Math.min(reason.length(), MOST_CHARACTERS))
                    .replaceAll("\\s+", " ")));
  }

  static void clear(GuardedCommit commit) {
    commit.remove(PROPERTY);
  }

  static String withoutSecrets(String message, Warehouse warehouse) {
    String text = message;
    for (Map.Entry<String, String> property : warehouse.catalogProperties().entrySet()) {
      if (SECRET_KEY.matcher(property.getKey()).matches() && !property.getValue().isEmpty()) {
        text = text.replace(property.getValue(), "***");
      }
    }
    return SECRET_IN_TEXT.matcher(text).replaceAll("***");
  }
}
