package io.paylake.common;

import java.time.Instant;

/** Arithmetic on epoch milliseconds. Hours and minutes are those of UTC. */
public final class Times {
  /** No time: an absent timestamp, or a watermark that has not started. It precedes all others. */
  public static final long NONE = Long.MIN_VALUE;

  public static final long SECOND = 1_000;
  public static final long MINUTE = 60_000;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  private Times() {}

  public static long minuteOf(long time) {
    return time - Math.floorMod(time, MINUTE);
  }

  public static long hourOf(long time) {
    return time - Math.floorMod(time, HOUR);
  }

  /**
   * Returns what no change of time zone alters in a time: its second within the quarter of an hour.
   */
  public static long secondInAnyZone(long time) {
    return Math.floorMod(time, 15 * MINUTE) / SECOND;
  }

  public static String format(long time) {
    return time == NONE ? "none" : Instant.ofEpochMilli(time).toString();
  }
}
