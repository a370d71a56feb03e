package io.paylake.join.live;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Repeats;
import io.paylake.common.answer.Rules;
import java.util.ArrayList;
import java.util.List;

/** The rows that one order id would have if nothing more arrived. */
record Standing(List<Verdict> verdicts, List<Payment> payments) {
  /** Judges those of the records that have this id. */
  static Standing of(String orderId, List<Fact> records, Rules rules) {
    List<Order> orders = new ArrayList<>(1);
    List<Payment> payments = new ArrayList<>(1);
    for (Fact fact : records) {
      if (!fact.orderId().equals(orderId)) {
        continue;
      }
      if (fact instanceof Order order) {
        orders.add(order);
      } else {
        payments.add((Payment) fact);
      }
    }
    List<Payment> distinct = Repeats.among(payments, rules.horizonMillis()).originals();
    List<Verdict> verdicts = new ArrayList<>(1);
    for (Order order : Repeats.among(orders, rules.horizonMillis()).originals()) {
      verdicts.add(rules.judge(order, distinct));
    }
    return new Standing(verdicts, distinct);
  }

  boolean hasUnpaid(Order order) {
    for (Verdict verdict : verdicts) {
      if (!verdict.paidInTime() && verdict.order().equals(order)) {
        return true;
      }
    }
    return false;
  }
}
