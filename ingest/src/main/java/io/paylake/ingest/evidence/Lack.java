package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;

/** Weighs the records that silences have kept from the tables against those of their hours. */
record Lack(ShopTraffic traffic) {
  /** An hour is suspect if it is estimated to lack more than this share of its records. */
  private static final double TOLERATED_SHARE = 0.01;

  private static final double LEAST_RECORDS = 3;

  /**
   * Returns the share of records that miss the join when they come this far behind the watermark.
   */
  double lateShare(Input input, long behind) {
    Rules rules = traffic.rules;
    long spare = rules.windowMillis() + rules.latenessMillis() - behind;
    return switch (input) {
      case ORDERS -> spare < 0 ? 1 : 0;
      case PAYMENTS -> behind <= rules.latenessMillis() ? 0 : 1 - traffic.delays.shareWithin(spare);
    };
  }

  /** Returns how many of some records an hour needs. Its last orders are paid in the next. */
  double neededBy(long hour, Input input, Span records) {
    long end = hour + Times.HOUR;
    double perMilli = (double) records.count() / (double) (records.newest() - records.oldest() + 1);
    double afterwards =
        input == Input.PAYMENTS
            ? perMilli
                * traffic.delays.millisOwedAfter(records.oldest() - end, records.newest() - end)
            : 0;
    return records.within(hour - 1, end - 1) + afterwards;
  }

  /** Returns whether these are too many for the hour that ends with them. */
  boolean isTooMuch(Span records) {
    return isTooMuch((double) records.count(), records.newest() - Times.HOUR);
  }

  boolean isTooMuch(double records, long hour) {
    return records >= LEAST_RECORDS
        && records
            > TOLERATED_SHARE
                * traffic.byMinute.values().stream()
                    .mapToDouble(series -> series.sum(hour, hour + Times.HOUR))
                    .sum();
  }
}
