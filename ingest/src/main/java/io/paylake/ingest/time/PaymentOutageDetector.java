package io.paylake.ingest.time;

import io.paylake.common.answer.Rules;
import io.paylake.ingest.time.ReaderWatermark.Arrivals;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Tells an outage of the payments from a lull. It is an outage when the orders placed since the
 * last payment, at the usual rate, should have brought so many payments that none is not chance.
 */
final class PaymentOutageDetector {
  /** The chance of no payment where this many are expected is about two in a billion. */
  private static final double EXPECTED_PAYMENTS = 20;

  /** Until the stream knows better, it assumes that of this many orders half were paid. */
  private static final double ASSUMED_ORDERS = 20;

  private final Rules rules;
  private final Deque<Arrivals> unanswered = new ArrayDeque<>();
  private long silentFrom;
  private long ordersSeen;
  private long paymentsSeen;
  private boolean declared;

  PaymentOutageDetector(Rules rules, ClockState state) {
    this.rules = rules;
    this.silentFrom = state.paymentsWatermark();
    this.ordersSeen = state.ordersSeen();
    this.paymentsSeen = state.paymentsSeen();
    this.declared = state.outage();
    if (state.unanswered().count() > 0) {
      unanswered.add(state.unanswered());
    }
  }

  void accept(ReaderWatermark readerWatermark, long paymentsWatermark) {
    Arrivals arrivals = readerWatermark.arrivals();
    Arrivals orders =
        switch (readerWatermark.sender().input()) {
          case ORDERS -> arrivals;
          case PAYMENTS -> {
            paymentsSeen += arrivals.count();
            yield Arrivals.NONE;
          }
        };
    if (orders.count() > 0) {
      unanswered.add(orders);
    }
    declared &= paymentsWatermark == silentFrom;
    silentFrom = paymentsWatermark;
    while (!unanswered.isEmpty() && (declared || unanswered.peek().newestTime() <= silentFrom)) {
      ordersSeen += unanswered.remove().count();
    }
  }

  boolean isOutage(long watermark) {
    if (!declared) {
      // Customers take a while to pay, so the newest orders are no evidence yet.
      declared = lacksPayments(watermark - rules.windowMillis() / 4);
    }
    return declared;
  }

  /** Returns whether it is an outage, or will be if the orders placed so far bring no payment. */
  boolean isLikelyOutage() {
    return declared || lacksPayments(Long.MAX_VALUE);
  }

  private boolean lacksPayments(long ordersUntil) {
    double orders =
        unanswered.stream().mapToDouble(some -> placedSilently(some, ordersUntil)).sum();
    double usualRate = (paymentsSeen + ASSUMED_ORDERS / 2) / (ordersSeen + ASSUMED_ORDERS);
    return orders * usualRate >= EXPECTED_PAYMENTS;
  }

  /**
   * Returns how many of these fall in the silence, taking them as evenly spread over their span.
   */
  private double placedSilently(Arrivals orders, long until) {
    long from = Math.max(orders.oldestTime() - 1, silentFrom);
    long overlap = Math.max(0, Math.min(orders.newestTime(), until) - from);
    return (double) orders.count() * overlap / (orders.newestTime() - orders.oldestTime() + 1);
  }

  long ordersSeen() {
    return ordersSeen;
  }

  long paymentsSeen() {
    return paymentsSeen;
  }

  Arrivals unanswered() {
    return unanswered.stream().reduce(Arrivals.NONE, Arrivals::plus);
  }

  boolean declared() {
    return declared;
  }
}
