package io.paylake.cli;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import picocli.CommandLine.TypeConversionException;

/** Times and durations as a user types them on the command line. */
final class TimeText {
  static final String HINT = "2026-03-02, 2026-03-02T11:00 or 2026-03-02T11:00Z";

  private static final DateTimeFormatter FORM =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter()
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeText() {}

  /** Reads a duration as the configuration spells it. */
  static Duration duration(String text) {
    return Duration.ofMillis(
        Durations.parseMillis(text)
            .orElseThrow(
                () -> new TypeConversionException("\"" + text + "\" is not " + Durations.HINT)));
  }

  /** Reads a day, or a day and a time, as epoch milliseconds. With no offset, it is in the zone. */
  static long parse(String option, String text, ZoneId zone) {
    try {
      var time = FORM.parseBest(text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return (time instanceof LocalDateTime local
              ? local.atZone(zone).toInstant()
              : ((OffsetDateTime) time).toInstant())
          .toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw new ConfigException(
          "%s is \"%s\", but must be a time such as %s.".formatted(option, text, HINT));
    }
  }
}
