package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What the same time of day was like on the days of the last week on which the shop was open then.
 */
record EarlierDays(CountSeries orders, long time, List<Long> shifts, double scale) {
  private static final int WEEK = 7;
  private static final long OPEN_MILLIS = 30 * Times.MINUTE;
  private static final long COMPARED_MILLIS = 2 * Times.HOUR;

  /** A very small shop may have no order in half an hour though it is open. */
  private static final double CHANCE = 2;

  /**
   * Lower than {@link Surprise#CONCLUSIVE}, since a shop that needs this test has few silences an
   * hour.
   */
  private static final double CONCLUSIVE = 14;

  static EarlierDays at(long time, ShopTraffic traffic) {
    CountSeries orders = traffic.byMinute.get(Input.ORDERS);
    double today = orders.sum(time - COMPARED_MILLIS, time);
    double justNow = orders.sum(time - OPEN_MILLIS, time);
    List<Long> shifts =
        LongStream.rangeClosed(1, WEEK)
            .map(days -> days * Times.DAY)
            .filter(shift -> orders.sum(time - shift - COMPARED_MILLIS, time - shift) > today / 4)
            .filter(
                shift ->
                    orders.sum(time - shift - OPEN_MILLIS, time - shift) + CHANCE > justNow / 4)
            .boxed()
            .toList();
    double before =
        new EarlierDays(orders, time, shifts, 1).usual(orders, time - COMPARED_MILLIS, time);

    // A slow day has longer gaps.
    return new EarlierDays(
        orders, time, shifts, Math.min(1, (today + Math.sqrt(today) + 1) / (before + 1)));
  }

  /** Leaves out the days that would reach into the silence itself before a time. */
  EarlierDays reaching(long until) {
    return new EarlierDays(
        orders, time, shifts.stream().filter(shift -> until - shift <= time).toList(), scale);
  }

  boolean areKnown() {
    return !shifts.isEmpty();
  }

  /** Returns the mean number of an input's records between two times of day. */
  double usual(CountSeries records, long from, long to) {
    return shifts.stream()
        .mapToDouble(shift -> records.sum(from - shift, to - shift))
        .average()
        .orElse(0);
  }

  /**
   * Returns whether the shop closed within the hour on those days. Its closing time may vary by
   * that much.
   */
  boolean closeSoon() {
    return usual(orders, time + Times.HOUR, time + Times.HOUR + OPEN_MILLIS)
        < usual(orders, time - OPEN_MILLIS, time) / 4;
  }

  /**
   * Returns whether those days were too busy for today to have had no order from then until a time.
   */
  boolean contradictSilence(long until) {
    long to = Math.min(until, time + COMPARED_MILLIS);
    double usual = usual(orders, time, to);
    if (!areKnown()
        || scale * usual * shifts.size() * Math.log1p(1.0 / shifts.size()) < CONCLUSIVE) {
      return false;
    }
    // Closing times change with the clocks, and differ by the day of the week.
    return shifts.stream()
        .filter(shift -> shift.equals(shifts.get(0)) || shift == WEEK * Times.DAY)
        .allMatch(shift -> orders.sum(time - shift, to - shift) > usual / 4);
  }
}
