package io.paylake.ingest.evidence;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;

/** The usual wait for a partition whose records are booked in batches, and stamped then. */
final class BatchHabit {
  /** A batch may come this much later than usual. */
  private static final double MARGIN = 1.5;

  private long lastAt = Times.NONE;
  private long lastGap;

  /** Zero until it has happened twice, since a producer may also catch up so after an outage. */
  private long usualGap;

  /** Takes a silence that a burst of records has made up for. */
  void add(long from, long until) {
    usualGap = isRecent(from) ? Math.min(lastGap, until - from) : 0;
    lastGap = until - from;
    lastAt = until;
  }

  /**
   * Returns when the next batch is overdue after a record, or {@link Times#NONE} if there is no
   * such habit.
   */
  long overdueAfter(long time) {
    return usualGap > 0 && isRecent(time) ? time + (long) (MARGIN * (double) usualGap) : Times.NONE;
  }

  private boolean isRecent(long time) {
    return lastAt > time - Times.DAY;
  }

  void write(ByteWriter out) {
    out.writeOptional(lastAt);
    out.writeUnsigned(lastGap);
    out.writeUnsigned(usualGap);
  }

  void read(ByteReader in) {
    lastAt = in.readOptional();
    lastGap = in.readUnsigned();
    usualGap = in.readUnsigned();
  }
}
