package io.paylake.feed.alert;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.element.PackedFact;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Counts the orders that have a payment within their early period, long before they close. It goes
 * by the hashes of ids, and so unpacks no record.
 */
final class EarlyPayments {
  private static final long LONGEST_PERIOD_MILLIS = 2 * Times.MINUTE;
  private static final int MOST_HELD = 100_000;

  private final long periodMillis;
  private final long skewMillis;
  private final AdaptiveSample sample = new AdaptiveSample();
  private final Long2LongOpenHashMap placedAt = new Long2LongOpenHashMap();
  private final Long2LongMap paidAt = new Long2LongOpenHashMap();
  private long closedUntil = Times.NONE;
  private long tidiedAt = Times.NONE;
  private long skippedUntil = Times.NONE;

  EarlyPayments(Rules rules) {
    this.periodMillis = periodMillis(rules);
    this.skewMillis = rules.skewMillis();
    paidAt.defaultReturnValue(Long.MAX_VALUE);
  }

  static long periodMillis(Rules rules) {
    return Math.min(LONGEST_PERIOD_MILLIS, rules.windowMillis());
  }

  void add(int shard, PackedFact fact) {
    int idHash = fact.idHash();
    long time = fact.time();
    if (fact.failed() || !sample.admits(idHash, time)) {
      return;
    }
    long key = AdaptiveSample.key(idHash, shard);
    if (fact.input() == Input.PAYMENTS) {
      paidAt.mergeLong(key, time, Math::min);
    } else if (time + periodMillis >= closedUntil) {
      placedAt.mergeLong(key, time, Math::min);
    }
    if (held() > MOST_HELD) {
      sample.halve();
      placedAt.keySet().removeIf((long each) -> !sample.holds(each));
      paidAt.keySet().removeIf((long each) -> !sample.holds(each));
    }
  }

  private int held() {
    return placedAt.size() + paidAt.size();
  }

  /** Leaves out the orders placed before a time, because their payments may be missing. */
  void skipUntil(long time) {
    skippedUntil = time;
  }

  /** Gives the steps up to a time. */
  void close(long until, Consumer<StepCounts> out) {
    if (held() < MOST_HELD / 4) {
      sample.grow(closedUntil, periodMillis + skewMillis);
    }
    Map<Long, Trials> steps = new HashMap<>();
    for (var orders = placedAt.long2LongEntrySet().fastIterator(); orders.hasNext(); ) {
      Long2LongMap.Entry order = orders.next();
      long periodEnd = order.getLongValue() + periodMillis;
      if (periodEnd < until) {
        if (order.getLongValue() >= skippedUntil
            && sample.isComplete(order.getLongKey(), periodEnd)) {
          var trial = new Trials(paidAt.get(order.getLongKey()) <= periodEnd ? 1 : 0, 1);
          steps.merge(StepCounts.endOf(periodEnd), trial, Trials::plus);
        }
        orders.remove();
      }
    }
    if (until >= tidiedAt + Times.MINUTE) {
      tidiedAt = until;
      paidAt.values().removeIf((long time) -> time + skewMillis + periodMillis < until);
      // Each step walks the whole table, which would keep the size of the greatest peak.
      placedAt.trim();
    }
    steps.forEach((end, trials) -> out.accept(new StepCounts(end, List.of(), trials)));
    closedUntil = until;
  }
}
