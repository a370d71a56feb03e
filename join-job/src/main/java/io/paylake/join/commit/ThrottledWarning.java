package io.paylake.join.commit;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failure that is being retried: once, then every five minutes, and when it has passed. */
public final class ThrottledWarning {
  private static final Logger LOG = LoggerFactory.getLogger(ThrottledWarning.class);
  private static final long REMINDER_NANOS = TimeUnit.MINUTES.toNanos(5);

  private @Nullable String told;
  private long toldAt;

  /**
   * Takes one failure.
   *
   * @param kind failures of one kind in a row are one trouble, even if their messages differ
   */
  public synchronized void failed(String kind, String message, @Nullable Throwable cause) {
    long now = System.nanoTime();
    if (!kind.equals(told) || now - toldAt > REMINDER_NANOS) {
      told = kind;
      toldAt = now;
      LOG.warn(message, cause);
    } else {
      LOG.info(message);
    }
  }

  /** Takes a sign of trouble, which adds nothing once a trouble has been told. */
  synchronized void began(String message) {
    if (told == null) {
      failed("", message, null);
    }
  }

  /** Takes a success, which is told only if it ends a trouble. */
  public synchronized void passed(String message) {
    if (told != null) {
      told = null;
      LOG.warn(message);
    }
  }
}
