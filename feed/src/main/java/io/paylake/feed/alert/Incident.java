package io.paylake.feed.alert;

import io.paylake.common.config.Config;
import io.paylake.ingest.evidence.SilentPartition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong, with the figures from when it was found. Times are event times. {@link
 * AlertJournal} stores it by the names of its components.
 *
 * @param since the best estimate of when it began
 * @param fall null for a silence
 * @param silent empty unless it is a silence
 * @param end null while it is open
 */
record Incident(
    Kind kind,
    long since,
    long detectedAt,
    @Nullable Fall fall,
    List<SilentPartition> silent,
    @Nullable End end) {

  enum Kind {
    SUCCESS_RATE,
    EARLY_PAY_RATE,
    SILENCE
  }

  /** A rate that fell, and the trials since it did. */
  record Fall(Segment segment, Trials trials, double usualRate, @Nullable String failureCode) {}

  /**
   * How an incident ended.
   *
   * @param trials those that show the recovery of a rate
   * @param recovered false if it was closed for its age
   */
  record End(long time, Trials trials, boolean recovered) {}

  /** At most one incident of a kind is found at one time. */
  String id() {
    return Config.spelling(kind) + "-" + detectedAt;
  }

  Incident withFall(Fall other) {
    return new Incident(kind, since, detectedAt, other, silent, end);
  }

  Incident withSilent(List<SilentPartition> partitions) {
    return new Incident(kind, since, detectedAt, fall, partitions, end);
  }

  Incident ended(End how) {
    return new Incident(kind, since, detectedAt, fall, silent, how);
  }
}
