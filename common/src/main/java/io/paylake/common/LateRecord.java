package io.paylake.common;

import java.util.Locale;

/**
 * A record left for reconcile: a row of {@code late_records}.
 *
 * @param watermark the join's watermark when it arrived, or {@link Times#NONE}
 */
public record LateRecord(Fact fact, Origin origin, long watermark, SourcePosition position) {

  /** Why the record did not go through the join. */
  public enum Origin {
    LATE,
    LOAD,
    SNAPSHOT,
    RETRY,
    /** A deferred update. It makes no hour pending, since it seldom changes anything. */
    UPDATE,
    /**
     * Read again by a restate, or taken by it out of unsealed time for the stream to judge again.
     */
    RESTATE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
