package io.paylake.common;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Event time from one instant up to, not including, another, whose hours are sealed with a flag.
 *
 * @param partition the one whose silence makes the time suspect
 * @param missing how many of its records of this time it is estimated not to have sent
 */
public record FlaggedTime(
    Flag flag, long from, long until, @Nullable String partition, Missing missing)
    implements Serializable {
  public FlaggedTime(Flag flag, long from, long until) {
    this(flag, from, until, null);
  }

  /** Makes one without an estimate. */
  public FlaggedTime(Flag flag, long from, long until, @Nullable String partition) {
    this(flag, from, until, partition, Missing.NONE);
  }

  /** Returns whether this is an outage that goes on. */
  public boolean isOngoing() {
    return until == Long.MAX_VALUE;
  }

  /**
   * Stands for the partition where a recovery has read records again, so that reconcile must remove
   * copies.
   */
  public static final String RECOVERY = "recovery";

  /** Stands for the partition where the seal was lost that said whether the hour was suspect. */
  public static final String LOST_SEAL = "lost-seal";

  /** Why a seal deserves a second look. The columns of {@code seals} are in this order. */
  public enum Flag {
    /** The watermark was moved by {@code --drain}. */
    DRAINED,
    /** The watermark followed the wall clock, as both inputs were silent. */
    QUIET,
    /** A partition was silent, against the evidence of the rest of the shop. */
    SUSPECT,
    /** Kafka deleted records before they were read. */
    GAP
  }

  /** Adds this to a list, joined with those of the same flag and partition that it meets. */
  public void addTo(List<FlaggedTime> all) {
    FlaggedTime joined = this;
    for (FlaggedTime other : List.copyOf(all)) {
      // Each suspect hour keeps its own estimate.
      boolean meets =
          partition == null
              ? other.from <= until && other.until >= from
              : other.from < until && other.until > from;
      if (other.flag == flag && Objects.equals(other.partition, partition) && meets) {
        all.remove(other);
        joined =
            new FlaggedTime(
                flag,
                Math.min(joined.from, other.from),
                Math.max(joined.until, other.until),
                partition,
                joined.missing.max(other.missing));
      }
    }
    all.add(joined);
  }

  public boolean touchesHour(long hour) {
    return from < hour + Times.HOUR && until > hour;
  }
}
