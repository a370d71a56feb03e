package io.paylake.feed.alert;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Times;
import org.jspecify.annotations.Nullable;

/** Follows a rate that has fallen, until it is back near the level that it had before. */
final class OpenFall {
  /** This is nearer the usual rate than a fall is, so a rate between the two does not flap. */
  private static final double STILL_LOW_SHARE = 0.8;

  private static final double RECOVERED = 9;
  private static final long LEAST_RECOVERY_MILLIS = Times.MINUTE;
  private static final long LONGEST_MILLIS = Times.DAY;

  final Incident incident;
  final Incident.Fall fall;
  private final Cusum recovery = new Cusum();
  private final Cusum lasting = new Cusum();
  private long confirmedAt;

  OpenFall(Incident incident) {
    this.incident = incident;
    this.fall = requireNonNull(incident.fall());
    this.confirmedAt = incident.detectedAt();
  }

  /** Takes a step, which may be empty, and returns the incident if it has ended. */
  @Nullable Incident add(long stepEnd, Trials step) {
    if (step.total() > 0) {
      double usual = Math.min(fall.usualRate(), RateMonitor.HIGHEST_RATE);
      double evidence = step.evidence(usual, STILL_LOW_SHARE * usual);
      // With no limit, a few good steps at a high volume would outweigh a relapse.
      recovery.add(stepEnd, step, Math.min(evidence, 2 * RECOVERED - recovery.score()));
      if (recovery.score() >= RECOVERED && stepEnd - recovery.since() >= LEAST_RECOVERY_MILLIS) {
        return incident.ended(new Incident.End(recovery.since(), recovery.trials(), true));
      }
      lasting.add(stepEnd, step, RateMonitor.evidenceOfFall(step, usual));
      if (lasting.score() >= RateMonitor.CONCLUSIVE) {
        lasting.reset();
        confirmedAt = stepEnd;
      }
    }
    return stepEnd - incident.detectedAt() < LONGEST_MILLIS
        ? null
        : incident.ended(new Incident.End(stepEnd, Trials.NONE, false));
  }

  /** Returns when the rate was last shown to be down. */
  long confirmedAt() {
    return confirmedAt;
  }
}
