package io.paylake.common.config;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an input spells times.
 *
 * @param zone the zone of times that name none
 * @param epochIsLocal whether a number counts from 1970 on the clocks of {@code zone}, not in UTC
 */
public record TimeConfig(
    ZoneId zone, @Nullable String pattern, Unit unit, DateOrder dateOrder, boolean epochIsLocal)
    implements Serializable {

  static final List<String> KEYS =
      List.of("time-zone", "time-pattern", "time-unit", "date-order", "epoch-is-local");

  /** What a time that is a number counts. */
  public enum Unit {
    AUTO,
    S,
    MS,
    US,
    NS,
    SPREADSHEET_DAYS
  }

  /** The order of day, month and year in a date that does not start with a four-digit year. */
  public enum DateOrder {
    AUTO,
    DMY,
    MDY,
    YMD
  }

  static TimeConfig read(Section section, ZoneId defaultZone) {
    String pattern = section.has("time-pattern") ? section.text("time-pattern") : null;
    if (pattern != null) {
      for (String other : List.of("time-unit", "date-order", "epoch-is-local")) {
        if (section.has(other)) {
          throw section.error(other, "has no effect beside time-pattern. Remove one of them.");
        }
      }
      try {
        formatter(pattern);
      } catch (IllegalArgumentException e) {
        throw section.mustBe(
            "time-pattern", "a pattern such as \"dd/MM/yyyy HH:mm\" (" + e.getMessage() + ")");
      }
    }
    return new TimeConfig(
        section.zone("time-zone", defaultZone),
        pattern,
        section.choice("time-unit", Unit.AUTO),
        section.choice("date-order", DateOrder.AUTO),
        section.flag("epoch-is-local", false));
  }

  /** Compiles a pattern strictly, so that 30 February is refused and not moved to the 28th. */
  public static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  void addMeaning(Map<String, String> meaning) {
    meaning.put("time-zone", zone.getId());
    if (pattern != null) {
      meaning.put("time-pattern", pattern);
    }
    if (unit != Unit.AUTO) {
      meaning.put("time-unit", Config.spelling(unit));
    }
    if (dateOrder != DateOrder.AUTO) {
      meaning.put("date-order", Config.spelling(dateOrder));
    }
    if (epochIsLocal) {
      meaning.put("epoch-is-local", "true");
    }
  }
}
