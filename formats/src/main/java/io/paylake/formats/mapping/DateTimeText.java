package io.paylake.formats.mapping;

import io.paylake.common.Times;
import io.paylake.common.config.TimeConfig;
import io.paylake.common.config.TimeConfig.DateOrder;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads a date and a time of day as people and programs spell them: {@code 2026-03-01T09:05:00Z},
 * {@code 2026/3/1 9:05}, {@code 1.3.2026 09:05}, {@code Mar 1, 2026 9:05 AM}, {@code 2026年3月1日
 * 9:05}. A date that can be read in two ways is not guessed.
 */
final class DateTimeText {
  private static final String SPACES = " \t\u00a0\u202f";
  private static final String DATE_SEPARATORS = "-/.,年月日" + SPACES;
  private static final List<String> MONTHS = names(Month.values());
  private static final List<String> WEEKDAYS = names(DayOfWeek.values());
  private static final List<DateOrder> ORDERS =
      List.of(DateOrder.DMY, DateOrder.MDY, DateOrder.YMD);

  /** Words for the halves of the day, in pairs, by their place beside the time. */
  private static final String[] HALVES_BEFORE = {"上午", "下午"};

  private static final String[] HALVES_AFTER = {"am", "pm", "a.m.", "p.m."};
  private static final int NO_HALF = -1;

  /** A zone's name after its offset, which adds nothing: [Europe/Berlin], IST or (China Time). */
  private static final Pattern ZONE_NAME = Pattern.compile("\\[[\\w/+-]+]|[A-Z]{3,4}|\\(.+\\)");

  private static final int NAME = 0;
  private static final long INVALID = Times.NONE;

  private final String input;
  private final DateOrder statedOrder;
  private final LocalClock clock;
  private final ZoneAbbreviations zones;
  private final FileConventions conventions;
  private final TextCursor cursor = new TextCursor();
  private final int[] parts = new int[3];

  /** The number of digits in each part of the date, or {@link #NAME} for a month's name. */
  private final int[] widths = new int[3];

  private boolean dotted;

  DateTimeText(String input, TimeConfig config, LocalClock clock, FileConventions conventions) {
    this.input = input;
    this.statedOrder = config.dateOrder();
    this.zones = new ZoneAbbreviations(config.zone());
    this.clock = clock;
    this.conventions = conventions;
  }

  private static List<String> names(Enum<?>[] constants) {
    return Arrays.stream(constants).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
  }

  /** Returns epoch milliseconds, or {@link Times#NONE} if the text is not a date and a time. */
  long parse(Value value) throws BadRecord {
    cursor.start(value);
    if (!readDateParts()) {
      return INVALID;
    }
    long timeOfDay = timeOfDay();
    long day = timeOfDay == INVALID ? INVALID : epochDay(value);
    return day == INVALID ? INVALID : inZone(day * Times.DAY + timeOfDay);
  }

  private boolean readDateParts() {
    cursor.skip(SPACES);
    if (!cursor.atDigit() && name(WEEKDAYS) > 0) {
      cursor.skip(DATE_SEPARATORS);
    }
    for (int i = 0; i < parts.length; i++) {
      boolean numeric = cursor.atDigit();
      parts[i] = numeric ? cursor.number() : name(MONTHS);
      widths[i] = numeric ? cursor.digits() : NAME;
      if (parts[i] < 0) {
        return false;
      }
      dotted = i == 0 ? cursor.peek() == '.' : dotted;
      cursor.skip(DATE_SEPARATORS);
    }
    if (!cursor.atDigit() && (cursor.take('T') || cursor.take('t') || cursor.take("at"))) {
      cursor.skip(SPACES);
    }
    return true;
  }

  /** Takes a whole name or its start, and returns its number from 1, or -1. */
  private int name(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (cursor.take(name)
          || cursor.take(name.substring(0, Math.min(4, name.length())))
          || cursor.take(name.substring(0, 3))) {
        return i + 1;
      }
    }
    return -1;
  }

  private long epochDay(Value value) throws BadRecord {
    if (widths[0] == 4) {
      return epochDay(DateOrder.YMD);
    }
    if (statedOrder != DateOrder.AUTO && widths[0] != NAME && widths[1] != NAME) {
      return epochDay(statedOrder);
    }
    int possible = 0;
    for (DateOrder order : ORDERS) {
      possible |= isUsual(order) && epochDay(order) != INVALID ? bit(order) : 0;
    }
    if (possible == 0) {
      return INVALID;
    }
    if (!dotted && widths[0] != NAME && widths[1] != NAME) {
      conventions.sawDateOrders(possible);
    }
    long day = onlyDay(possible);
    day = day == INVALID ? onlyDay(possible & conventions.dateOrders()) : day;
    if (day == INVALID) {
      throw BadRecord.of(
          Reason.AMBIGUOUS_TIME,
          value,
          "can be read as more than one date. Set " + input + ".date-order to dmy, mdy or ymd.");
    }
    return day;
  }

  /** Nobody writes the month first with dots, or a short year before a month's name. */
  private boolean isUsual(DateOrder order) {
    return switch (order) {
      case MDY -> !dotted || widths[0] == NAME;
      case YMD -> widths[1] != NAME && !dotted;
      default -> true;
    };
  }

  private static int bit(DateOrder order) {
    return switch (order) {
      case DMY -> 1;
      case MDY -> 2;
      default -> 4;
    };
  }

  /** Returns the day on which all these orders agree. */
  private long onlyDay(int orders) {
    long only = INVALID;
    for (DateOrder order : ORDERS) {
      if ((orders & bit(order)) != 0) {
        if (only != INVALID && only != epochDay(order)) {
          return INVALID;
        }
        only = epochDay(order);
      }
    }
    return only;
  }

  private long epochDay(DateOrder order) {
    return switch (order) {
      case DMY -> epochDay(2, 1, 0);
      case MDY -> epochDay(2, 0, 1);
      default -> epochDay(0, 1, 2);
    };
  }

  private long epochDay(int yearAt, int monthAt, int dayAt) {
    int year = widths[yearAt] == 2 ? 2000 + parts[yearAt] : parts[yearAt];
    int month = parts[monthAt];
    int day = parts[dayAt];
    boolean valid =
        (widths[yearAt] == 2 || widths[yearAt] == 4)
            && widths[dayAt] != NAME
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return valid ? LocalDate.of(year, month, day).toEpochDay() : INVALID;
  }

  private long timeOfDay() {
    int half = cursor.atDigit() ? NO_HALF : halfOfDay(HALVES_BEFORE);
    int hour = cursor.number();
    char separator = cursor.peek() == '.' ? '.' : ':';
    if (hour < 0 || !cursor.take(separator)) {
      return INVALID;
    }
    int minute = sixtieths();
    boolean hasSeconds = cursor.take(separator);
    // 10.30 alone may be a fraction of hours.
    if (separator == '.' && !hasSeconds) {
      return INVALID;
    }
    int second = hasSeconds ? sixtieths() : 0;
    int millis = hasSeconds && (cursor.take('.') || cursor.take(',')) ? millis() : 0;
    cursor.skip(SPACES);
    hour = onFullClock(hour, half == NO_HALF ? halfOfDay(HALVES_AFTER) : half);
    if (hour < 0 || hour > 23 || minute < 0 || second < 0 || millis < 0) {
      return INVALID;
    }
    return hour * Times.HOUR + minute * Times.MINUTE + second * 1000L + millis;
  }

  /** Takes minutes or seconds. One digit is refused, since it may be a value that was cut off. */
  private int sixtieths() {
    int number = cursor.number();
    return cursor.digits() == 2 && number < 60 ? number : -1;
  }

  private int millis() {
    int fraction = cursor.number();
    for (int digits = cursor.digits(); digits != 3 && fraction > 0; digits += digits < 3 ? 1 : -1) {
      fraction = digits < 3 ? 10 * fraction : fraction / 10;
    }
    return fraction;
  }

  /** Takes one of the words, and returns 0 for the morning, 1 for after noon, or NO_HALF. */
  private int halfOfDay(String[] words) {
    for (int i = 0; i < words.length; i++) {
      if (cursor.take(words[i])) {
        cursor.skip(SPACES);
        return i % 2;
      }
    }
    return NO_HALF;
  }

  private static int onFullClock(int hour, int half) {
    if (half == NO_HALF) {
      return hour;
    }
    return hour < 1 || hour > 12 ? -1 : hour % 12 + 12 * half;
  }

  private long inZone(long local) {
    if (cursor.atEnd()) {
      return clock.toInstant(local);
    }
    boolean utc = cursor.take("z") || cursor.take("utc") || cursor.take("gmt");
    int sign = cursor.take('+') ? 1 : cursor.take('-') ? -1 : 0;
    if (!utc && sign == 0) {
      String region = cursor.rest().strip();
      if (region.contains("/")) {
        return new LocalClock(ZoneId.of(region)).toInstant(local);
      }
      long named = zones.offsetOf(region);
      return named == INVALID ? INVALID : local - named;
    }
    long offset = sign == 0 ? 0 : offsetMillis();
    cursor.skip(SPACES);
    boolean ends = cursor.atEnd() || ZONE_NAME.matcher(cursor.rest()).matches();
    return ends && offset != INVALID ? local - sign * offset : INVALID;
  }

  private long offsetMillis() {
    int hours = cursor.number();
    int minutes = 0;
    if (cursor.digits() == 4) {
      minutes = hours % 100;
      hours /= 100;
    } else if (cursor.take(':')) {
      minutes = sixtieths();
    }
    boolean valid = hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60;
    return valid ? hours * Times.HOUR + minutes * Times.MINUTE : INVALID;
  }
}
