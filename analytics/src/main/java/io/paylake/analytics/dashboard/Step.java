package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The interval that one point of a chart covers. Hours and days are those of the local clock. */
enum Step {
  MINUTE(Times.MINUTE, 200),
  FIVE_MINUTES(5 * Times.MINUTE, 200),
  QUARTER_HOUR(15 * Times.MINUTE, 200),
  HOUR(Times.HOUR, 360),
  DAY(Times.DAY, Integer.MAX_VALUE);

  final long millis;
  private final int mostInChart;

  Step(long millis, int mostInChart) {
    this.millis = millis;
    this.mostInChart = mostInChart;
  }

  static Step fitting(TimeSpan span) {
    return Stream.of(values())
        .filter(step -> span.to() - span.from() <= step.millis * step.mostInChart)
        .findFirst()
        .orElseThrow();
  }

  /** Returns a length that divides this step in every zone, and needs no calendar. */
  long grainMillis() {
    return Math.min(millis, QUARTER_HOUR.millis);
  }

  long startOf(long time, ZoneId zone) {
    ZonedDateTime local = Instant.ofEpochMilli(time).atZone(zone);
    return this == DAY
        ? TimeSpan.of(local.toLocalDate(), zone).from()
        : time - Math.floorMod(time + local.getOffset().getTotalSeconds() * Times.SECOND, millis);
  }

  /** Returns the same in SQL, for a time that is a multiple of the grain. */
  String startOf(String time) {
    return switch (this) {
      case MINUTE, FIVE_MINUTES, QUARTER_HOUR -> time;
      case HOUR -> "make_timestamptz(epoch_us(%1$s) - minute(%1$s) * 60000000)".formatted(time);
      case DAY -> "CAST(CAST(%s AS DATE) AS TIMESTAMPTZ)".formatted(time);
    };
  }

  /** Returns the start of each step that touches a span. */
  List<Long> startsIn(TimeSpan span, ZoneId zone) {
    List<Long> starts = new ArrayList<>();
    for (long start = startOf(span.from(), zone); start < span.to(); ) {
      starts.add(start);
      // A day has up to 25 hours.
      start = startOf(start + millis + (this == DAY ? 2 * Times.HOUR : 0), zone);
    }
    return starts;
  }
}
