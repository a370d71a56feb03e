package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;

/**
 * What a run is asked to do besides its nightly work.
 *
 * @param from the start of the time to judge again, or {@code Long.MIN_VALUE}
 * @param to its end, or {@code Long.MAX_VALUE}; nothing is judged again if both are open
 * @param accept whether to clear the suspect hours, within that time if it is given
 * @param acceptRepeats whether to go on, from now on, when many orders use an id again
 */
public record ReconcileRequest(
    boolean dryRun,
    long from,
    long to,
    boolean accept,
    boolean retryRejects,
    boolean acceptRepeats) {
  public static final ReconcileRequest NIGHTLY = plain(false);

  public ReconcileRequest {
    if (from >= to) {
      throw new ConfigException(
          "--from is %s, which is not before --to, %s."
              .formatted(Times.format(from), Times.format(to)));
    }
    if (dryRun && retryRejects) {
      throw new ConfigException(
          "--retry-rejects has no dry run. Try the mended configuration with \"paylake check\".");
    }
  }

  /** Returns the request of a run that does no more than the nightly one, or its dry run. */
  public static ReconcileRequest plain(boolean dryRun) {
    return new ReconcileRequest(dryRun, Long.MIN_VALUE, Long.MAX_VALUE, false, false, false);
  }

  /** Returns whether the user has said that a suspect hour is to be cleared. */
  boolean accepts(long hour) {
    return accept && hour + Times.HOUR > from && hour < to;
  }

  boolean forcesRange() {
    return from != Long.MIN_VALUE || to != Long.MAX_VALUE;
  }
}
