package io.paylake.reconcile.plan;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.reconcile.plan.TimeRanges.Range;
import java.io.Serializable;

/**
 * How far records reach in time. The margins are rounded up to whole minutes, so that a record's
 * minute is enough to tell who reads it.
 *
 * @param before how long before an order a payment may count
 * @param after how long after it
 */
public record Reach(long before, long after, long horizon) implements Serializable {

  public static Reach of(Rules rules) {
    return new Reach(
        wholeMinutes(rules.skewMillis()),
        wholeMinutes(rules.windowMillis()),
        wholeMinutes(rules.horizonMillis()));
  }

  /** Returns the times of one input's records that are read in order to judge a range. */
  public Range readFor(Input input, Range judged) {
    return input == Input.ORDERS
        ? judged
        : new Range(judged.start() - before, judged.end() + after);
  }

  /** Returns the times whose judging reads one input's records in a range. */
  public Range readersOf(Input input, Range records) {
    return input == Input.ORDERS
        ? records
        : new Range(records.start() - after, records.end() + before);
  }

  private static long wholeMinutes(long millis) {
    return Times.minuteOf(millis + Times.MINUTE - 1);
  }
}
