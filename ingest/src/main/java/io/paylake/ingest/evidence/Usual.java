package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.stream.DoubleStream;

/**
 * What was usual when a silence began.
 *
 * @param share the partition's share of its input
 * @param payRate the payments for each order
 * @param ordersPerMilli the rate of orders
 * @param orphanShare the share of sampled payments that named no known order
 * @param lateShare the share of payments that come after the window
 * @param habitual whether the partition pauses at this time on other days too
 */
record Usual(
    double share,
    double payRate,
    double ordersPerMilli,
    double orphanShare,
    double lateShare,
    boolean habitual) {
  /**
   * For a silence that began before the stream had counted anything. It makes each hour lack
   * records.
   */
  static final Usual UNKNOWN = new Usual(1, 0.5, 1.0 / Times.MINUTE, 0, 0, false);

  /** Until the stream knows better, it assumes that of this many orders half were paid. */
  private static final double ASSUMED_ORDERS = 20;

  static final long RATE_MILLIS = 30 * Times.MINUTE;

  static Usual of(PartitionTraffic partition, ShopTraffic traffic) {
    long time = partition.heardUntil;
    long recently = Times.hourOf(time - PartitionTraffic.RECENT_MILLIS);
    double payRate =
        (traffic.count(Input.PAYMENTS, recently, time) + ASSUMED_ORDERS / 2)
            / (traffic.count(Input.ORDERS, recently, time) + ASSUMED_ORDERS);
    long from = Math.min(time - 1, Math.max(time - RATE_MILLIS, traffic.firstTime()));
    long millis = Math.max(Times.SECOND, time - from);
    double orphans = Math.max(0, traffic.orphans.sum(from, time));
    double share = partition.share(traffic);
    return new Usual(
        share,
        payRate,
        traffic.recent.get(Input.ORDERS).sum(from, time) / millis,
        orphans / (traffic.sampled.sum(from, time) + 1),
        1 - traffic.delays.shareWithin(Long.MAX_VALUE),
        partition.usuallyPausesNow(traffic, share));
  }

  /** Returns the rate of the partition's records. */
  double perMilli(Input input) {
    return share * ordersPerMilli * (input == Input.ORDERS ? 1 : payRate);
  }

  void write(ByteWriter out) {
    DoubleStream.of(share, payRate, ordersPerMilli, orphanShare, lateShare)
        .forEach(out::writeDouble);
    out.writeBoolean(habitual);
  }

  static Usual read(ByteReader in) {
    return new Usual(
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readBoolean());
  }
}
