package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.stream.DoubleStream;

/**
 * What the shop brought during part of a partition's silence.
 *
 * @param millisAfterStart how much of it was within a day of a restore, before which no closed
 *     order is known
 * @param others the records of its input's other partitions
 * @param payments all payments
 * @param owed the payments that the orders should have brought
 * @param sampled the payments in the {@link OrderIdSample}
 * @param orphans those of them that name no known order
 */
record Observed(
    double millis,
    double millisAfterStart,
    double others,
    double payments,
    double owed,
    double sampled,
    double orphans) {
  static final Observed NOTHING = new Observed(0, 0, 0, 0, 0, 0, 0);

  /**
   * More payments than this are not the orders' doing, but that of a job which touches old rows.
   */
  private static final double MOST_TIMES_OWED = 4;

  static Observed between(long from, long to, Input input, Usual usual, ShopTraffic traffic) {
    if (from >= to) {
      return NOTHING;
    }
    double others = traffic.recent.get(input).sum(from, to);
    double owed = input == Input.PAYMENTS ? usual.payRate() * traffic.owed(from, to) : 0;
    return new Observed(
        (double) (to - from),
        (double) Math.max(0, Math.min(to, traffic.restoredAt() + Times.DAY) - from),
        input == Input.PAYMENTS ? Math.min(others, MOST_TIMES_OWED * owed) : others,
        traffic.recent.get(Input.PAYMENTS).sum(from, to),
        owed,
        traffic.sampled.sum(from, to),
        Math.max(0, traffic.orphans.sum(from, to)));
  }

  Observed plus(Observed more) {
    return new Observed(
        millis + more.millis,
        millisAfterStart + more.millisAfterStart,
        others + more.others,
        payments + more.payments,
        owed + more.owed,
        sampled + more.sampled,
        orphans + more.orphans);
  }

  void write(ByteWriter out) {
    DoubleStream.of(millis, millisAfterStart, others, payments, owed, sampled, orphans)
        .forEach(out::writeDouble);
  }

  static Observed read(ByteReader in) {
    return new Observed(
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble());
  }
}
