package io.paylake.join.interval;

import io.paylake.common.answer.Rules;
import java.util.stream.LongStream;

/**
 * When records are due. An order at t is open until the watermark passes {@code t + window +
 * lateness}, and a payment is held {@code skew} longer. Those due together form a slice.
 */
final class Schedule {
  private static final int SLICES_IN_WINDOW = 60;

  private final long skewMillis;
  private final long waitMillis;
  private final long sliceMillis;
  private final long reach;

  Schedule(Rules rules) {
    this.skewMillis = rules.skewMillis();
    this.waitMillis = rules.windowMillis() + rules.latenessMillis();
    // A length that divides the minute and the skew makes a slice end where an hour is sealed.
    long longest = Math.max(100, rules.windowMillis() / SLICES_IN_WINDOW);
    this.sliceMillis =
        LongStream.of(60_000, 30_000, 10_000, 5_000, 1_000, 500, 100, 10, 1)
            .filter(length -> length <= longest && skewMillis % length == 0)
            .findFirst()
            .orElseThrow();
    this.reach = rules.sealDelayMillis() / sliceMillis + 1;
  }

  boolean isLate(boolean payment, long time, long watermark) {
    return watermark > time + (payment ? skewMillis : 0) + waitMillis;
  }

  long sliceOf(boolean payment, long time) {
    return Math.floorDiv(time + (payment ? skewMillis : 0), sliceMillis);
  }

  /** Returns how many slices later a record may be due, and still bear on one that is due now. */
  long reach() {
    return reach;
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
