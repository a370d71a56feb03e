package io.paylake.join.interval;

import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import java.util.stream.LongStream;

/**
 * When records are due. An order at t is open until the watermark passes {@code t + window +
 * lateness}, and a payment is held {@code skew} longer. A slice is a span of due times, 10 s by
 * default, whose records close together.
 */
final class SliceSchedule {
  private static final int SLICES_IN_WINDOW = 60;

  private final long skewMillis;
  private final long latenessMillis;
  private final long waitMillis;
  private final long sliceMillis;
  private final long lookahead;

  SliceSchedule(Rules rules) {
    this.skewMillis = rules.skewMillis();
    this.latenessMillis = rules.latenessMillis();
    this.waitMillis = rules.windowMillis() + rules.latenessMillis();
    // A length that divides the minute and the skew makes a slice end where an hour is sealed.
    long longest = Math.max(100, rules.windowMillis() / SLICES_IN_WINDOW);
    this.sliceMillis =
        LongStream.of(60_000, 30_000, 10_000, 5_000, 1_000, 500, 100, 10, 1)
            .filter(length -> length <= longest && skewMillis % length == 0)
            .findFirst()
            .orElseThrow();
    this.lookahead = rules.sealDelayMillis() / sliceMillis + 1;
  }

  /** Returns whether a record arrives after it was due. */
  boolean isLate(Input input, long time, long watermark) {
    return watermark > time + extraHoldMillis(input) + waitMillis;
  }

  /** Returns whether a record that is not late may still have missed its order, which closed. */
  boolean mayHaveMissedOrder(Input input, long time, long watermark) {
    return switch (input) {
      case ORDERS -> false;
      case PAYMENTS -> watermark > time + latenessMillis;
    };
  }

  /** Returns the slice in which a record is due. */
  long sliceOf(Input input, long time) {
    return Math.floorDiv(time + extraHoldMillis(input), sliceMillis);
  }

  private long extraHoldMillis(Input input) {
    return switch (input) {
      case ORDERS -> 0;
      case PAYMENTS -> skewMillis;
    };
  }

  /** Returns how many slices later a record may be due, and still bear on one that is due now. */
  long lookahead() {
    return lookahead;
  }

  /** Returns the least watermark at which every record of a slice is past its time. */
  long closesAt(long slice) {
    return (slice + 1) * sliceMillis + waitMillis;
  }

  /** Returns the time of the last order that is closed when all due at a watermark is. */
  long lastClosedOrderTime(long watermark) {
    return Math.floorDiv(watermark - waitMillis, sliceMillis) * sliceMillis - 1;
  }
}
