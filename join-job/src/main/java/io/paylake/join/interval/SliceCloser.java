package io.paylake.join.interval;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Closes a slice: matches its records, emits those that are due, and puts the others back. */
final class SliceCloser implements OrderMatcher.Listener<SliceCloser.Unpacked> {
  private final OrderMatcher<Unpacked> matcher;
  private final Rules rules;
  private final SliceSchedule schedule;
  private final JoinOutput output;
  private final IntArrayList offsetsNotDue = new IntArrayList();
  private long closingSlice;

  /** A record of the slice, and its offset in the slice's bytes. */
  record Unpacked(Fact fact, @Nullable LateArrival arrival, int offset)
      implements OrderMatcher.Item {}

  SliceCloser(Rules rules, SliceSchedule schedule, JoinOutput output) {
    // Of two equal copies, the one that arrived late is the duplicate.
    this.matcher = new OrderMatcher<>(rules, Comparator.comparing(each -> each.arrival() != null));
    this.rules = rules;
    this.schedule = schedule;
    this.output = output;
  }

  void close(ShardState shard, Slice slice) throws Exception {
    BlockCursor stored = shard.take(slice);
    List<Unpacked> records = new ArrayList<>();
    while (stored.next()) {
      output.leftState(stored.input());
      records.add(new Unpacked(stored.fact(), stored.arrival(), stored.offset()));
    }
    closingSlice = slice.id;
    matcher.match(records, this);
    for (int index = 0; index < offsetsNotDue.size(); index++) {
      stored.moveTo(offsetsNotDue.getInt(index));
      shard.add(stored, stored.idHash(), stored.arrival());
      output.enteredState(stored.input());
    }
    offsetsNotDue.clear();
  }

  @Override
  public void onRepeat(Unpacked record, OrderMatcher.Repeat kind) {
    output.repeat(record.fact(), kind);
  }

  @Override
  public void onOrder(Unpacked record, Verdict verdict) {
    if (isDue(record.fact())) {
      output.store(verdict);
    } else {
      offsetsNotDue.add(record.offset());
    }
  }

  /** A payment leaves with the order for which it counts, or else when it is due itself. */
  @Override
  public void onPayment(Unpacked record, @Nullable Order countsFor) {
    var payment = (Payment) record.fact();
    LateArrival arrival = record.arrival();
    if (countsFor != null && isDue(countsFor)) {
      output.store(payment);
    } else if (!isDue(payment)) {
      offsetsNotDue.add(record.offset());
    } else if (arrival != null) {
      setAside(payment, arrival);
    } else if (Rules.mayBeStoredAlready(payment)) {
      output.defer(payment, null);
    } else {
      output.store(payment);
    }
  }

  /** Leaves for reconcile a record that came too late for the join. */
  void setAside(Fact fact, LateArrival arrival) {
    if (rules.isOverdueUpdate(fact)) {
      output.defer(fact, arrival);
    } else {
      output.late(fact, arrival);
    }
  }

  private boolean isDue(Fact fact) {
    return schedule.sliceOf(fact.input(), fact.time()) <= closingSlice;
  }
}
