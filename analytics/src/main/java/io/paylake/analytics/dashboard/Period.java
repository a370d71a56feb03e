package io.paylake.analytics.dashboard;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import io.paylake.common.text.TypedTimes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The whole minutes of event time that a page shows, in the warehouse's time zone. */
record Period(TimeSpan span, ZoneId zone) {
  private static final String DEFAULT_RANGE = "24h";
  private static final int FIRST_YEAR = 1999;
  private static final int LAST_YEAR = 2100;

  /** Reads {@code from} and {@code to}, or else {@code day}, or else {@code range}. */
  static Period of(Request request, Moment moment, long now) {
    ZoneId zone = moment.settings().timeZone();
    String from = request.get("from");
    String to = request.get("to");
    String day = request.get("day");
    if (from != null || to != null) {
      var span = new TimeSpan(parse("from", from, zone), parse("to", to, zone));
      if (span.from() >= span.to()) {
        throw new ConfigException("The period must end after it begins.");
      }
      return new Period(span, zone);
    }
    return day != null
        ? dayOf(parse("day", day, zone), 0, zone)
        : ofRange(request.get("range", DEFAULT_RANGE), moment.stored(), now, zone);
  }

  /** A length ends at the newest stored order, so that old data shows as well as live data does. */
  private static Period ofRange(String range, @Nullable TimeSpan known, long now, ZoneId zone) {
    if (range.equals("today") || range.equals("yesterday")) {
      return dayOf(now, range.equals("today") ? 0 : -1, zone);
    }
    long minute = Times.minuteOf(now);
    TimeSpan stored = known != null ? known : new TimeSpan(minute - Times.HOUR, minute);
    long length = range.equals("all") ? Long.MAX_VALUE : Durations.parseMillis(range).orElse(0);
    if (length < Times.MINUTE) {
      throw new ConfigException(
          "The range is \"%s\", but must be today, yesterday, all, or a length such as 6h or 7d."
              .formatted(range));
    }
    var span = new TimeSpan(Math.max(stored.from(), stored.to() - length), stored.to());
    return new Period(new TimeSpan(Step.fitting(span).startOf(span.from(), zone), span.to()), zone);
  }

  private static Period dayOf(long time, int daysLater, ZoneId zone) {
    LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(time), zone).plusDays(daysLater);
    return new Period(TimeSpan.of(day, zone), zone);
  }

  private static long parse(String name, @Nullable String text, ZoneId zone) {
    String fault =
        "\"%s\" is %s, but must be a day or a time of this century, such as 2026-03-02 or 2026-03-02T10:30."
            .formatted(name, text == null ? "missing" : '"' + text + '"');
    // A plus sign that is typed into an address arrives as a space.
    long time =
        TypedTimes.parse(String.valueOf(text).replace(' ', '+'), zone)
            .orElseThrow(() -> new ConfigException(fault));
    int year = Instant.ofEpochMilli(time).atZone(zone).getYear();
    if (year < FIRST_YEAR || year > LAST_YEAR) {
      throw new ConfigException(fault);
    }
    return Times.minuteOf(time);
  }

  Step step() {
    return Step.fitting(span);
  }

  /**
   * Returns the same local times a week before, without the part that has no orders yet in this
   * one.
   */
  TimeSpan weekBefore(@Nullable TimeSpan stored) {
    long to =
        stored != null && stored.to() > span.from() ? Math.min(span.to(), stored.to()) : span.to();
    long from = plusDays(span.from(), -7);
    // The start may have been moved past the end, out of an hour that the clocks skipped.
    return new TimeSpan(from, plusDays(to, -7) > from ? plusDays(to, -7) : from + to - span.from());
  }

  /** Returns the period of this length that lies just before or after. Whole days stay whole. */
  TimeSpan neighbour(int direction) {
    boolean wholeDays = isMidnight(span.from()) && isMidnight(span.to());
    long days =
        direction
            * ChronoUnit.DAYS.between(
                local(span.from()).toLocalDate(), local(span.to()).toLocalDate());
    long millis = direction * (span.to() - span.from());
    return wholeDays
        ? new TimeSpan(
            dayOf(span.from(), (int) days, zone).span.from(),
            dayOf(span.to(), (int) days, zone).span.from())
        : new TimeSpan(span.from() + millis, span.to() + millis);
  }

  private boolean isMidnight(long time) {
    return Step.DAY.startOf(time, zone) == time;
  }

  private long plusDays(long time, int days) {
    return local(time).plusDays(days).toInstant().toEpochMilli();
  }

  private ZonedDateTime local(long time) {
    return Instant.ofEpochMilli(time).atZone(zone);
  }
}
