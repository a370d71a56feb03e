package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.reconcile.job.TimeRanges.Range;
import java.io.Serializable;

/**
 * How much time around an hour must be read to judge it. The margins are rounded up to whole
 * minutes, so that a record's minute is enough to tell who reads it.
 *
 * @param before how long before an order a payment may count
 * @param after how long after it
 */
record ReadMargins(long before, long after, long horizon) implements Serializable {

  static ReadMargins of(Rules rules) {
    return new ReadMargins(
        wholeMinutes(rules.skewMillis()),
        wholeMinutes(rules.windowMillis()),
        wholeMinutes(rules.horizonMillis()));
  }

  /** Returns the times of one input's records that are read in order to judge a range. */
  Range readFor(Input input, Range judged) {
    return switch (input) {
      case ORDERS -> judged;
      case PAYMENTS -> new Range(judged.start() - before, judged.end() + after);
    };
  }

  /** Returns the times whose judging reads one input's records in a range. */
  Range readersOf(Input input, Range records) {
    return switch (input) {
      case ORDERS -> records;
      case PAYMENTS -> new Range(records.start() - after, records.end() + before);
    };
  }

  private static long wholeMinutes(long millis) {
    return Times.minuteOf(millis + Times.MINUTE - 1);
  }
}
