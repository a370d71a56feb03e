package io.paylake.warehouse;

import io.paylake.common.Times;
import java.time.Instant;

/** The whole hours from {@code from} up to, but not including, {@code to}. */
public record HourSpan(long from, long to) {
  /** Later than any record. */
  public static final long END_OF_TIME = Instant.parse("2101-01-01T00:00:00Z").toEpochMilli();

  public static final HourSpan ALL = new HourSpan(0, END_OF_TIME);

  /** Returns the hours of two times, and those between. */
  public static HourSpan around(long first, long last) {
    return new HourSpan(Times.hourOf(first), Times.hourOf(last) + Times.HOUR);
  }

  public static HourSpan parse(String text) {
    String[] ends = text.split("/", 2);
    return new HourSpan(
        Instant.parse(ends[0]).toEpochMilli(), Instant.parse(ends[1]).toEpochMilli());
  }

  public boolean contains(long time) {
    return time >= from && time < to;
  }

  @Override
  public String toString() {
    return Times.format(from) + "/" + Times.format(to);
  }
}
