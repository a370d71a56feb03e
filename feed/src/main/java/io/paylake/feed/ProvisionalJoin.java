package io.paylake.feed;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import io.paylake.feed.publish.Sums;
import io.paylake.ingest.element.PackedFact;
import it.unimi.dsi.fastutil.longs.Long2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectSortedMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Comparator;
import java.util.List;

/** Judges an order id each time that one of its records arrives, and again at its deadline. */
final class ProvisionalJoin {
  /** Deadlines are rounded up to this, which is the most that it delays an alert. */
  private static final long DEADLINE_STEP_MILLIS = 50;

  private final Rules rules;
  private final OrderMatcher<ProvisionalResult.Arrived> matcher;
  private final RecentRecords records = new RecentRecords();

  /** The keys of unpaid orders, by the first step after their deadline. */
  private final Long2ObjectSortedMap<LongArrayList> due = new Long2ObjectAVLTreeMap<>();

  ProvisionalJoin(Rules rules) {
    this.rules = rules;
    this.matcher = new OrderMatcher<>(rules, Comparator.comparingInt(unused -> 0));
  }

  /** Takes a record, and adds to an update the difference that it makes. */
  void add(int shard, PackedFact packed, long watermark, FeedUpdate update) {
    long key = RecentRecords.key(shard, packed);
    if (!records.add(key, packed)) {
      return;
    }
    List<Fact> facts = records.get(key);
    List<Fact> earlier = facts.subList(1, facts.size());
    String orderId = facts.get(0).orderId();
    earlier.removeIf(
        fact ->
            fact instanceof Order order && watermark > deadline(order) + rules.latenessMillis());
    ProvisionalResult before = ProvisionalResult.of(orderId, earlier, matcher);
    ProvisionalResult after = ProvisionalResult.of(orderId, facts, matcher);
    count(before, after, -1, update);
    count(after, before, 1, update);
    for (Verdict verdict : after.verdicts()) {
      Order order = verdict.order();
      if (!verdict.paidInTime() && !before.hasUnpaid(order)) {
        due.computeIfAbsent(stepAfter(order), unused -> new LongArrayList()).add(key);
      } else if (verdict.paidInTime() && watermark > deadline(order)) {
        update.overdue.add(verdict);
      }
    }
  }

  /** Counts what one result has and the other has not. */
  private static void count(
      ProvisionalResult result, ProvisionalResult other, int sign, FeedUpdate update) {
    for (Verdict verdict : result.verdicts()) {
      if (!other.verdicts().contains(verdict)) {
        Sums sums = Sums.of(verdict);
        update.minutes.add(Group.of(verdict.order()), sign > 0 ? sums : sums.negated());
        update.users.add(verdict, sign);
      }
    }
    for (Payment payment : result.payments()) {
      if (!other.payments().contains(payment)) {
        update.count(payment, sign);
      }
    }
  }

  /**
   * Adds the orders still unpaid whose deadline the update's time has passed, unless it is stale.
   */
  void advance(long watermark, long firstDeadline, FeedUpdate update) {
    while (!due.isEmpty() && due.firstLongKey() <= update.heardUntil) {
      long step = due.firstLongKey();
      LongArrayList keys = due.remove(step);
      if (step > firstDeadline) {
        keys.forEach(key -> findUnpaid(key, step, update));
      }
    }
    if (watermark != Times.NONE) {
      // These closed while payments were missing. Theirs will be late, so no alert can be sure.
      due.headMap(watermark - rules.latenessMillis()).clear();
      records.dropBefore(watermark - rules.sealDelayMillis() - DEADLINE_STEP_MILLIS);
    }
  }

  private void findUnpaid(long key, long step, FeedUpdate update) {
    List<Fact> facts = records.get(key);
    if (facts.size() == RecentRecords.MOST_FOR_ONE_KEY) {
      return;
    }
    for (Fact fact : facts) {
      if (fact instanceof Order order && stepAfter(order) == step) {
        for (Verdict verdict : ProvisionalResult.of(order.orderId(), facts, matcher).verdicts()) {
          if (!verdict.paidInTime() && verdict.order().equals(order)) {
            update.overdue.add(verdict);
          }
        }
      }
    }
  }

  private long deadline(Order order) {
    return order.time() + rules.windowMillis();
  }

  private long stepAfter(Order order) {
    return (Math.floorDiv(deadline(order), DEADLINE_STEP_MILLIS) + 1) * DEADLINE_STEP_MILLIS;
  }
}
