package io.paylake.join.interval;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.answer.Repeats;
import io.paylake.common.answer.Rules;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides on the records of one order id when a slice closes. */
final class Settlement {
  private final Rules rules;
  private final Schedule schedule;
  private final Outcomes outcomes;
  private final List<Order> orders = new ArrayList<>();
  private final List<Payment> payments = new ArrayList<>();
  private final List<Payment> stragglers = new ArrayList<>();
  private final List<Order> closed = new ArrayList<>();
  private @Nullable IdentityHashMap<Payment, Arrival> arrivals;

  Settlement(Rules rules, Schedule schedule, Outcomes outcomes) {
    this.rules = rules;
    this.schedule = schedule;
    this.outcomes = outcomes;
  }

  void add(Fact fact, @Nullable Arrival arrival) {
    if (fact instanceof Order order) {
      orders.add(order);
    } else if (arrival == null) {
      payments.add((Payment) fact);
    } else {
      if (arrivals == null) {
        arrivals = new IdentityHashMap<>();
      }
      stragglers.add((Payment) fact);
      arrivals.put((Payment) fact, arrival);
    }
  }

  /** Settles what was added, hands back the records that are not due yet, and starts anew. */
  void close(long slice, Consumer<Fact> stillOpen) {
    if (!stragglers.isEmpty()) {
      // Last, so that of two equal copies the straggler is the duplicate.
      payments.addAll(stragglers);
    }
    List<Payment> distinct = originals(payments);
    for (Order order : originals(orders)) {
      if (schedule.sliceOf(false, order.time()) <= slice) {
        closed.add(order);
        outcomes.store(rules.judge(order, distinct));
      } else {
        stillOpen.accept(order);
      }
    }
    for (Payment payment : distinct) {
      // A payment counts for one order at most, since repeats of an id are a horizon apart.
      if (counted(payment)) {
        outcomes.store(payment);
      } else if (schedule.sliceOf(true, payment.time()) > slice) {
        stillOpen.accept(payment);
      } else {
        release(payment);
      }
    }
    orders.clear();
    payments.clear();
    stragglers.clear();
    closed.clear();
    arrivals = null;
  }

  private boolean counted(Payment payment) {
    for (Order order : closed) {
      if (rules.counts(order, payment)) {
        return true;
      }
    }
    return false;
  }

  private void release(Payment unmatched) {
    Arrival straggled = arrivals == null ? null : arrivals.get(unmatched);
    if (straggled == null) {
      outcomes.store(unmatched);
    } else {
      outcomes.late(unmatched, straggled);
    }
  }

  private <F extends Fact> List<F> originals(List<F> records) {
    Repeats<F> repeats = Repeats.among(records, rules.horizonMillis());
    if (repeats.originals().size() < records.size()) {
      repeats.duplicates().forEach(outcomes::duplicate);
      repeats.conflicts().forEach(outcomes::conflict);
    }
    return repeats.originals();
  }
}
