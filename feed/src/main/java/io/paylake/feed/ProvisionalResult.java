package io.paylake.feed;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that one order id would have if nothing more arrived. */
record ProvisionalResult(List<Verdict> verdicts, List<Payment> payments)
    implements OrderMatcher.Listener<ProvisionalResult.Arrived> {
  record Arrived(Fact fact) implements OrderMatcher.Item {}

  /** Judges those of the records that have this id. */
  static ProvisionalResult of(String orderId, List<Fact> records, OrderMatcher<Arrived> matcher) {
    List<Arrived> own = new ArrayList<>(records.size());
    for (Fact fact : records) {
      if (fact.orderId().equals(orderId)) {
        own.add(new Arrived(fact));
      }
    }
    var result = new ProvisionalResult(new ArrayList<>(1), new ArrayList<>(1));
    matcher.match(own, result);
    return result;
  }

  @Override
  public void onRepeat(Arrived record, OrderMatcher.Repeat kind) {}

  @Override
  public void onOrder(Arrived record, Verdict verdict) {
    verdicts.add(verdict);
  }

  @Override
  public void onPayment(Arrived record, @Nullable Order countsFor) {
    var payment = (Payment) record.fact();
    if (countsFor != null || !Rules.mayBeStoredAlready(payment)) {
      payments.add(payment);
    }
  }

  boolean hasUnpaid(Order order) {
    for (Verdict verdict : verdicts) {
      if (!verdict.paidInTime() && verdict.order().time() == order.time()) {
        return true;
      }
    }
    return false;
  }
}
