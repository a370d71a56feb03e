package io.paylake.common.text;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.OptionalLong;

/** Reads the times that users type into an option or an address. */
public final class TypedTimes {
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

  private TypedTimes() {}

  /** Reads a day, or a day and a time, as epoch milliseconds. With no offset, it is in the zone. */
  public static OptionalLong parse(String text, ZoneId zone) {
    try {
      var time = FORM.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
      return OptionalLong.of(
          (time instanceof LocalDateTime local
                  ? local.atZone(zone).toInstant()
                  : ((OffsetDateTime) time).toInstant())
              .toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      return OptionalLong.empty();
    }
  }
}
