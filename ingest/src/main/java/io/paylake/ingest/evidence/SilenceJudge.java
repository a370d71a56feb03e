package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;

/**
 * The evidence rule: a silence is a lull only if the other partitions, the other input, the open
 * orders and the earlier days all agree with it.
 */
record SilenceJudge(ShopTraffic traffic) {
  /** How far beyond a partition's longest recent pause one is evidence of an outage. */
  private static final double UNUSUAL_PAUSE = 3;

  /** A pay rate may fall this far by itself. */
  private static final double LEAST_PAY_RATE_SHARE = 0.75;

  /** Some payments name no known order even where none has yet. */
  private static final double LEAST_ORPHAN_SHARE = 0.01;

  /** Their share may rise this far by itself. */
  private static final double ORPHAN_MARGIN = 1.3;

  /**
   * So many payments may be for orders from before a restore, even if none has been seen to come
   * that late.
   */
  private static final double LEAST_LATE_SHARE = 0.1;

  /**
   * A partition that should have brought fewer records is not the one that the other input misses.
   */
  private static final double LEAST_MISSED = 5;

  /**
   * So many orders' time without one, while payments went on, shows that the orders ended first.
   */
  private static final double ORDERS_IN_A_TAIL = 7;

  private static final double PAYMENTS_TO_COMPARE = 20;

  /** Evidence that comes later than this after a silence began speaks only of its own hours. */
  private static final long ONSET_MILLIS = 2 * Times.HOUR;

  /**
   * Judges an ongoing silence from the start of an hour on, and notes the result in it.
   *
   * @param watermark how far there is evidence
   */
  void judge(PartitionTraffic partition, Silence silence, long from, long watermark) {
    Observed now = observe(partition, silence, from, watermark);
    boolean contradicted = surprise(partition, silence, now, UNUSUAL_PAUSE) >= Surprise.CONCLUSIVE;
    if (from < silence.from + ONSET_MILLIS && !silence.cutOff) {
      silence.cutOff =
          contradicted
              || (isShopSilent(watermark)
                  && (partition.input == Input.PAYMENTS || haveOrdersEndedWithPayments())
                  && areOrdersLeftWaiting(silence.usual, watermark));
    }
    silence.cutOff &= !arePaymentsAllKnown(partition, silence, now);
    boolean expected =
        silence.cutOff || areOrdersMissed(silence.usual, from, watermark, partition.input);
    silence.doubted =
        (silence.doubted && now.others() + now.payments() == 0) || contradicted || expected;
    silence.missing.tailMap(from).clear();
    for (long hour = Math.max(from, Times.hourOf(silence.from));
        hour < watermark && (contradicted || expected);
        hour += Times.HOUR) {
      long start = Math.max(hour, silence.from);
      long end = Math.min(hour + Times.HOUR, watermark);
      double missing =
          Math.max(
              contradicted || silence.cutOff
                  ? missing(partition.input, silence.usual, observe(partition, silence, start, end))
                  : 0,
              expected ? usualRecords(partition.input, silence, start, end) : 0);
      silence.missing.put(hour, missing);
    }
  }

  /** Returns whether a silence of the payments is doubtful enough to wait with the alerts. */
  boolean isDoubtful(PartitionTraffic partition, Silence silence, long from, long to) {
    long window = traffic.rules.windowMillis();
    return silence.doubted
        || surprise(partition, silence, observe(partition, silence, from, to), 1)
            >= Surprise.NOTABLE
        || (traffic.newest(Input.PAYMENTS) == partition.heardUntil
            && areOrdersLeftWaiting(silence.usual, to + window));
  }

  Observed observe(PartitionTraffic partition, Silence silence, long from, long to) {
    long start = Math.max(from, traffic.recent.get(partition.input).after(silence.from));
    return Observed.between(start, to, partition.input, silence.usual, traffic);
  }

  /** A slow shop needs hours to show an outage, and a long lull must not hide a short one. */
  private double surprise(
      PartitionTraffic partition, Silence silence, Observed now, double unusualPause) {
    Observed all = silence.sealed.plus(now);
    double ofOthers =
        arePaymentsAllKnown(partition, silence, now)
            ? 0
            : ofOtherPartitions(partition, silence.usual, all, unusualPause);
    return Math.max(
        ofOthers,
        Math.max(
            ofOtherInput(partition.input, silence, now),
            ofOtherInput(partition.input, silence, all)));
  }

  private static double ofOtherPartitions(
      PartitionTraffic partition, Usual usual, Observed seen, double unusualPause) {
    return usual.habitual()
            || usual.share() == 1
            || !partition.hasPausedLessThan(seen.others() / unusualPause)
        ? 0
        : -seen.others() * Math.log1p(-usual.share());
  }

  private double ofOtherInput(Input input, Silence silence, Observed seen) {
    Usual usual = silence.usual;
    if (missing(input, usual, seen) < LEAST_MISSED) {
      return 0;
    }
    return switch (input) {
      case ORDERS -> Surprise.ofAtLeast(seen.orphans(), usualOrphans(usual, seen));
      case PAYMENTS ->
          traffic.newest(Input.ORDERS) <= silence.from
              ? 0
              : Surprise.ofAtMost(seen.payments(), LEAST_PAY_RATE_SHARE * seen.owed());
    };
  }

  /** Missing orders would leave their payments behind, once the earlier orders have been paid. */
  private boolean arePaymentsAllKnown(PartitionTraffic partition, Silence silence, Observed now) {
    double missed = silence.usual.share() * now.sampled() / 2;
    return partition.input == Input.ORDERS
        && now.millis() > 2.0 * traffic.rules.windowMillis()
        && now.orphans() < missed / 4
        && missed >= Surprise.NOTABLE;
  }

  private static double usualOrphans(Usual usual, Observed seen) {
    double forgotten =
        Math.max(LEAST_LATE_SHARE, usual.lateShare())
            * seen.millisAfterStart()
            / Math.max(1, seen.millis());
    double share = ORPHAN_MARGIN * (usual.orphanShare() + forgotten);
    // These go on at their rate when the other payments have ended.
    double steady = usual.payRate() * usual.ordersPerMilli() * seen.millis();
    return (share * Math.max(1, steady / Math.max(1, seen.payments())) + LEAST_ORPHAN_SHARE)
        * seen.sampled();
  }

  /**
   * Returns the records that the partition should have brought, by what the rest of the shop did.
   */
  private static double missing(Input input, Usual usual, Observed seen) {
    double wholeInput =
        switch (input) {
          case ORDERS ->
              seen.others()
                  + Math.max(0, seen.orphans() - usualOrphans(usual, seen))
                      / (seen.sampled() + 1)
                      * seen.payments()
                      / usual.payRate();
          case PAYMENTS -> Math.max(seen.others(), seen.owed());
        };
    return usual.share() * wholeInput;
  }

  /**
   * Returns the records that it would have brought on an earlier day or, with none to go by, at its
   * last rate.
   */
  private double usualRecords(Input input, Silence silence, long from, long to) {
    Usual usual = silence.usual;
    var days = EarlierDays.at(silence.from, traffic).reaching(to);
    return days.areKnown()
        ? usual.share() * days.usual(traffic.byMinute.get(input), from, to)
        : usual.perMilli(input) * (double) (to - from);
  }

  /**
   * If they went on, it is the payments that are out, and a later pause of the orders says nothing.
   */
  private boolean haveOrdersEndedWithPayments() {
    return traffic.newest(Input.ORDERS) - Times.MINUTE <= traffic.newest(Input.PAYMENTS);
  }

  private boolean isShopSilent(long watermark) {
    return Math.max(traffic.newest(Input.ORDERS), traffic.newest(Input.PAYMENTS)) < watermark;
  }

  /**
   * Returns whether all orders have stopped at a time when the shop is usually busy, and its
   * payments do not show that it has closed. Then they would go on after the orders, and fall off.
   */
  boolean areOrdersMissed(Usual usual, long from, long watermark, Input input) {
    long lastOrder = traffic.newest(Input.ORDERS);
    if (lastOrder == Times.NONE || lastOrder >= watermark) {
      return false;
    }
    long lastPayment = Math.max(lastOrder, traffic.newest(Input.PAYMENTS));
    var days = EarlierDays.at(lastOrder, traffic);
    if (!days.contradictSilence(watermark)
        || (from > lastOrder + ONSET_MILLIS && days.closeSoon())) {
      return false;
    }
    double perMilli =
        traffic.byMinute.get(Input.ORDERS).sum(lastOrder - Usual.RATE_MILLIS, lastOrder)
            / Usual.RATE_MILLIS;
    boolean paymentsWentOn = perMilli * (double) (lastPayment - lastOrder) >= ORDERS_IN_A_TAIL;
    if (!paymentsWentOn || input == Input.PAYMENTS) {
      return !paymentsWentOn;
    }
    double steadyPerMilli = usual.payRate() * perMilli;
    long to =
        Math.min(
            watermark,
            lastOrder
                + Math.max(
                    2 * traffic.rules.windowMillis(),
                    (long) (PAYMENTS_TO_COMPARE / steadyPerMilli)));
    double payments =
        traffic.byMinute.get(Input.PAYMENTS).sum(lastOrder, to < watermark ? to : Long.MAX_VALUE);
    double steady = steadyPerMilli * (double) (to - lastOrder);
    return Surprise.ofAtMost(payments, LEAST_PAY_RATE_SHARE * steady) < Surprise.NOTABLE
        && payments > steady / 2;
  }

  /**
   * Returns whether the open orders should have brought payments since the last one. When a shop
   * closes, they trail off instead.
   */
  private boolean areOrdersLeftWaiting(Usual usual, long to) {
    long last = traffic.newest(Input.PAYMENTS);
    return last != Times.NONE
        && traffic.newest(Input.ORDERS) != Times.NONE
        && LEAST_PAY_RATE_SHARE * usual.payRate() * owedAfter(last, to) >= Surprise.CONCLUSIVE
        && !hasTrailedOff(last)
        && traffic.paymentBatches.stream().allMatch(habit -> to >= habit.overdueAfter(last));
  }

  /** Returns whether by a time most of the payments had come that were owed at the last order. */
  private boolean hasTrailedOff(long time) {
    long lastOrder = traffic.newest(Input.ORDERS);
    long end = lastOrder + 2 * traffic.rules.windowMillis();
    return time >= lastOrder && owedAfter(time, end) <= owedAfter(lastOrder, end) / 4;
  }

  private double owedAfter(long time, long to) {
    return traffic.owed(traffic.recent.get(Input.PAYMENTS).after(time), to);
  }
}
