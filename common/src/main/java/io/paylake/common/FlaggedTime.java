package io.paylake.common;

import java.io.Serializable;
import java.util.List;

/**
 * Event time from one instant up to, not including, another, whose hours are sealed with a flag.
 */
public record FlaggedTime(Flag flag, long from, long until) implements Serializable {

  /** Why a seal deserves a second look. The columns of {@code seals} are in this order. */
  public enum Flag {
    /** The watermark was moved by {@code --drain}. */
    DRAINED,
    /** The watermark followed the wall clock, as both inputs were silent. */
    QUIET,
    /** Payments were silent while orders flowed. */
    SUSPECT,
    /** Kafka deleted records before they were read. */
    GAP
  }

  /** Adds this to a list, joined with those of the same flag that it meets. */
  public void addTo(List<FlaggedTime> all) {
    FlaggedTime joined = this;
    for (FlaggedTime other : List.copyOf(all)) {
      if (other.flag == flag && other.from <= until && other.until >= from) {
        all.remove(other);
        joined =
            new FlaggedTime(
                flag, Math.min(joined.from, other.from), Math.max(joined.until, other.until));
      }
    }
    all.add(joined);
  }

  public boolean touchesHour(long hour) {
    return from < hour + Times.HOUR && until > hour;
  }
}
