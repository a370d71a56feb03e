package io.paylake.formats.mapping;

import io.paylake.common.Times;
import io.paylake.common.config.TimeConfig;
import io.paylake.common.config.TimeConfig.Unit;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Limits;
import io.paylake.formats.row.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a time as epoch milliseconds, dropping finer digits. Only the years 2000 to 2099 are
 * accepted. Within them, a number's size tells its unit.
 */
final class TimeParser {
  private static final long EARLIEST = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
  private static final long END = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();
  private static final long SPREADSHEET_DAYS_TO_1970 = 25_569;

  private static final DateTimeFormatter COMPACT = TimeConfig.formatter("uuuuMMddHHmmss");
  private static final Pattern FRACTIONAL = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern DATE_OR_TIME_ALONE =
      Pattern.compile("\\d{1,4}([-/.])\\w{1,3}\\1\\d{1,4}|\\d\\d?(:\\d\\d){1,2}( ?[AaPp][Mm])?");

  private final String input;
  private final TimeConfig config;
  private final boolean zeroIsMissing;
  private final LocalClock clock;
  private final DateTimeText text;
  private final @Nullable DateTimeFormatter pattern;

  /**
   * Creates the parser of one input.
   *
   * @param zeroIsMissing whether the start of 1970 means no time, as a database's default does
   */
  TimeParser(String input, TimeConfig config, boolean zeroIsMissing, FileConventions conventions) {
    this.input = input;
    this.config = config;
    this.zeroIsMissing = zeroIsMissing;
    this.clock = new LocalClock(config.zone());
    this.text = new DateTimeText(input, config, clock, conventions);
    this.pattern = config.pattern() == null ? null : TimeConfig.formatter(config.pattern());
  }

  /** Returns the time, or {@link Times#NONE} if the field has none. */
  long parse(Value value) throws BadRecord {
    if (value.isMissing()) {
      return Times.NONE;
    }
    long time;
    try {
      time = value.length() > Limits.NUMBER_CHARS ? Times.NONE : read(value);
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      time = Times.NONE;
    }
    if (time >= EARLIEST && time < END) {
      return time;
    }
    if (value.narrow()) {
      return parse(value);
    }
    if (Placeholders.includes(value)
        || (zeroIsMissing && time >= -Times.DAY && time <= Times.DAY && isZero(value))) {
      return Times.NONE;
    }
    throw BadRecord.of(Reason.BAD_TIME, value, problem(value, time));
  }

  private static boolean isZero(Value value) {
    return value.is("0") || value.toString().startsWith("1970-01-01");
  }

  /** Returns {@link Times#NONE}, or throws one of Java's exceptions, for what is not a time. */
  private long read(Value value) throws BadRecord {
    long whole = value.wholeNumber();
    if (value.kind() == Value.Kind.INSTANT) {
      return config.epochIsLocal() ? clock.toInstant(whole) : whole;
    }
    if (value.kind() == Value.Kind.LOCAL_TIME) {
      return clock.toInstant(whole);
    }
    if (pattern != null) {
      return formatted(value, pattern);
    }
    if (whole >= 0 && config.unit() != Unit.SPREADSHEET_DAYS) {
      boolean compact = config.unit() == Unit.AUTO && value.length() == 14;
      return compact ? formatted(value, COMPACT) : epoch(whole, 0);
    }
    long time = text.parse(value);
    if (time == Times.NONE
        && (value.kind() == Value.Kind.NUMBER || FRACTIONAL.matcher(value).matches())) {
      return fractional(new BigDecimal(value.toString()));
    }
    return time;
  }

  private long fractional(BigDecimal number) {
    if (Math.abs((long) number.scale()) > Limits.NUMBER_CHARS) {
      return Times.NONE;
    }
    if (config.unit() == Unit.SPREADSHEET_DAYS) {
      // A second is no exact fraction of a day, so the nearest one is meant.
      BigDecimal seconds = number.multiply(BigDecimal.valueOf(Times.DAY / 1000));
      long millis =
          Math.multiplyExact(seconds.setScale(0, RoundingMode.HALF_EVEN).longValueExact(), 1000);
      return clock.toInstant(millis - SPREADSHEET_DAYS_TO_1970 * Times.DAY);
    }
    int thousandths = number.remainder(BigDecimal.ONE).movePointRight(3).intValue();
    return epoch(number.toBigInteger().longValueExact(), thousandths);
  }

  private long epoch(long whole, int thousandths) {
    long millis =
        switch (config.unit() == Unit.AUTO ? unitOf(whole) : config.unit()) {
          case S -> Math.multiplyExact(whole, 1000) + thousandths;
          case US -> whole / 1000;
          case NS -> whole / 1_000_000;
          default -> whole;
        };
    return config.epochIsLocal() ? clock.toInstant(millis) : millis;
  }

  private static Unit unitOf(long epoch) {
    if (epoch < END / 10) {
      return Unit.S;
    }
    if (epoch < 100 * END) {
      return Unit.MS;
    }
    return epoch < 100_000 * END ? Unit.US : Unit.NS;
  }

  private long formatted(Value value, DateTimeFormatter formatter) {
    TemporalAccessor parsed =
        formatter.parseBest(value.toString().strip(), ZonedDateTime::from, LocalDateTime::from);
    return parsed instanceof LocalDateTime local
        ? clock.toInstant(local.toInstant(ZoneOffset.UTC).toEpochMilli())
        : Instant.from(parsed).toEpochMilli();
  }

  private String problem(Value value, long time) {
    if (time == Times.NONE && pattern != null) {
      return "is not a date and time of day in "
          + input
          + ".time-pattern, "
          + config.pattern()
          + ".";
    }
    if (value.toString().matches("[3-7]\\d{4}\\.\\d+")) {
      return "may be a spreadsheet's day number. If so, set "
          + input
          + ".time-unit: spreadsheet-days.";
    }
    if (value.toString().matches("\\d[.,]\\d+E\\+\\d+")) {
      return "a spreadsheet has rounded. Export the file again with this column as text.";
    }
    if (DATE_OR_TIME_ALONE.matcher(value).matches()) {
      return "is not a date with a time of day. If the two are in separate columns, join them, as in time: {expression: \"date + ' ' + time\"}.";
    }
    if (time == Times.NONE && value.toString().matches(".*\\d [A-Z]{3,4}")) {
      return "ends in a zone's abbreviation that may stand for several. Set %s.time-zone to the zone that is meant."
          .formatted(input);
    }
    if (time == Times.NONE) {
      return "is not a date with a time of day. Give its spelling in %s.time-pattern, or, if it stands for no value, add it to %s.null-values."
          .formatted(input, input);
    }
    return "is not in the years 2000 to 2099. If it stands for no value, add it to "
        + input
        + ".null-values.";
  }
}
