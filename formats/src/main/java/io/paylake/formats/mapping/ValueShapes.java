package io.paylake.formats.mapping;

import io.paylake.common.Money;
import io.paylake.common.Times;
import io.paylake.common.config.AmountConfig;
import io.paylake.common.config.TimeConfig;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import java.time.ZoneOffset;

/** Tells what a text could be, by the parsers that would read it, for guessing a mapping. */
public final class ValueShapes {
  private final Value value = new Value("");
  private final TimeParser times =
      new TimeParser(
          "",
          new TimeConfig(
              ZoneOffset.UTC, null, TimeConfig.Unit.AUTO, TimeConfig.DateOrder.AUTO, false),
          true,
          FileConventions.unknown());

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

  public boolean isAmount(String text) {
    var amounts =
        new AmountParser(
            "", new AmountConfig(null, 0, null, null), false, FileConventions.unknown());
    try {
      return amounts.parse(valueOf(text), null) != Money.ABSENT;
    } catch (BadRecord fault) {
      return fault.reason() == Reason.AMBIGUOUS_AMOUNT;
    }
  }

  private Value valueOf(String text) {
    value.set(Value.Kind.TEXT, text);
    return value;
  }
}
