package io.paylake.common.text;

import io.paylake.common.Times;
import java.util.Locale;

/** Lengths of time for people to read. */
public final class RoughDuration {
  private RoughDuration() {}

  /** Returns two or three digits and a unit, such as {@code 850ms} or {@code 2.5h}. */
  public static String rough(long millis) {
    if (millis < 1000) {
      return Math.max(0, millis) + "ms";
    }
    if (millis < 2 * Times.MINUTE) {
      return in(millis, 1000, "s");
    }
    if (millis < 2 * Times.HOUR) {
      return in(millis, Times.MINUTE, "m");
    }
    return millis < 2 * Times.DAY ? in(millis, Times.HOUR, "h") : in(millis, Times.DAY, "d");
  }

  private static String in(long millis, long unitMillis, String unit) {
    String form = millis < 20 * unitMillis ? "%.1f" : "%.0f";
    return String.format(Locale.ROOT, form, (double) millis / unitMillis).replace(".0", "") + unit;
  }
}
