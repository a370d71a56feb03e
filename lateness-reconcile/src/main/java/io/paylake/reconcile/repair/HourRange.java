package io.paylake.reconcile.repair;

import com.google.common.math.LongMath;
import io.paylake.common.Times;
import io.paylake.warehouse.TypedTable;
import org.apache.iceberg.expressions.Expression;

/** Whole hours from {@code from} up to {@code to}. The extremes of a long set no bound. */
record HourRange(long from, long to) {
  static final HourRange ALL = new HourRange(Long.MIN_VALUE, Long.MAX_VALUE);

  static HourRange around(long from, long to) {
    return new HourRange(
        from == Long.MIN_VALUE ? from : Times.hourOf(from),
        to == Long.MAX_VALUE ? to : hourFrom(to));
  }

  /** Returns the start of the first hour that begins at a time or later. */
  static long hourFrom(long time) {
    return Times.hourOf(time + Times.HOUR - 1);
  }

  boolean contains(long time) {
    return time >= from && time < to;
  }

  boolean isOpenEnded() {
    return to == Long.MAX_VALUE;
  }

  HourRange widened(long millis) {
    return around(LongMath.saturatedSubtract(from, millis), LongMath.saturatedAdd(to, millis));
  }

  Expression filter(String column) {
    return TypedTable.between(column, from, to);
  }

  String describe() {
    String start = from == Long.MIN_VALUE ? "from the start" : "from " + Times.format(from);
    return equals(ALL)
        ? "for all time"
        : start + (isOpenEnded() ? " on" : " up to " + Times.format(to));
  }
}
