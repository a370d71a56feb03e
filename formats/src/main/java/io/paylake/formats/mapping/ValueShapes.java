package io.paylake.formats.mapping;

import io.paylake.common.Money;
import io.paylake.common.Times;
import io.paylake.common.config.AmountConfig;
import io.paylake.common.config.TimeConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.Locale;

/** Tells what a text could be, by the parsers that would read it, for guessing a mapping. */
public final class ValueShapes {
  private final Value value = new Value("");
  private final TimeParser times = timesIn(ZoneOffset.UTC);
  private final TimeParser timesElsewhere = timesIn(ZoneOffset.ofHours(1));

  private static TimeParser timesIn(ZoneOffset zone) {
    return new TimeParser(
        "",
        new TimeConfig(zone, null, TimeConfig.Unit.AUTO, TimeConfig.DateOrder.AUTO, false),
        true,
        FileConventions.unknown());
  }

  public boolean isPlaceholder(String text) {
    return Placeholders.includes(valueOf(text));
  }

  /** A number that would be a time in years to come is more likely an id. */
  public boolean isTime(String text) {
    try {
      long time = times.parse(valueOf(text));
      return time == Times.NONE || time < System.currentTimeMillis() + Times.DAY;
    } catch (BadRecord fault) {
      return fault.reason() == Reason.AMBIGUOUS_TIME;
    }
  }

  /** Returns the time, in UTC if it names no zone, or {@link Times#NONE}. */
  public long timeOf(String text) {
    return parse(times, text);
  }

  /** Returns whether a time's reading depends on the zone that is configured. */
  public boolean needsZone(String text) {
    return parse(times, text) != parse(timesElsewhere, text)
        || text.matches("\\d\\d?[-/]\\d\\d?[-/]\\d+ [\\d:.]+( ?[AP]M)?");
  }

  private long parse(TimeParser parser, String text) {
    try {
      return parser.parse(valueOf(text));
    } catch (BadRecord fault) {
      return Times.NONE;
    }
  }

  public boolean isAmount(String text) {
    try {
      return parseAmount(text) != Money.ABSENT;
    } catch (BadRecord fault) {
      return fault.reason() == Reason.AMBIGUOUS_AMOUNT;
    }
  }

  /** Returns the amount, or {@link Money#ABSENT}. */
  public long amountOf(String text) {
    try {
      return parseAmount(text);
    } catch (BadRecord fault) {
      return Money.ABSENT;
    }
  }

  /** Returns the decimals of a currency's code, or -1 if it is none. */
  public int decimalsOf(String currency) {
    String code = currency.toUpperCase(Locale.ROOT);
    return Affixes.isCode(code)
        ? Math.max(0, Currency.getInstance(code).getDefaultFractionDigits())
        : -1;
  }

  /** A parser remembers the currency signs that it has seen, so each text gets its own. */
  private long parseAmount(String text) throws BadRecord {
    return new AmountParser(
            "", new AmountConfig(null, 0, null, null), false, FileConventions.unknown())
        .parse(valueOf(text), null);
  }

  private Value valueOf(String text) {
    value.set(Value.Kind.TEXT, text);
    return value;
  }
}
