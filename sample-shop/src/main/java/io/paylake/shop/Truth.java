package io.paylake.shop;

import io.paylake.common.Outcome;
import io.paylake.common.Times;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The right answer for a set of orders.
 *
 * @param paymentFailed the orders whose outcome that is, as is {@code cancelled}
 * @param cents the orders' amounts, and {@code paidCents} the part that was paid in time
 */
public record Truth(
    long orders,
    long paidInTime,
    long paidLater,
    long cancelled,
    long paymentFailed,
    long payments,
    long failedAttempts,
    long cents,
    long paidCents) {
  public static final Truth NONE = new Truth(0, 0, 0, 0, 0, 0, 0, 0, 0);

  public static Truth of(Traffic traffic) {
    return traffic.sales().map(Truth::of).reduce(NONE, Truth::plus);
  }

  /** Returns the answer for each UTC hour in which orders are placed. */
  public static SortedMap<Long, Truth> byHour(Traffic traffic) {
    SortedMap<Long, Truth> hours = new TreeMap<>();
    traffic.sales().forEach(sale -> hours.merge(Times.hourOf(sale.time()), of(sale), Truth::plus));
    return Collections.unmodifiableSortedMap(hours);
  }

  static Truth of(Sale sale) {
    int inTime = sale.fate() == Sale.Fate.PAID_IN_TIME ? 1 : 0;
    int later = sale.fate() == Sale.Fate.PAID_LATER ? 1 : 0;
    int payments = sale.checkout().paymentCount();
    return new Truth(
        1,
        inTime,
        later,
        sale.outcome() == Outcome.CANCELLED ? 1 : 0,
        sale.outcome() == Outcome.PAYMENT_FAILED ? 1 : 0,
        payments,
        sale.checkout().attempts().size() - payments,
        sale.cents(),
        inTime * sale.cents());
  }

  public Truth plus(Truth other) {
    return new Truth(
        orders + other.orders,
        paidInTime + other.paidInTime,
        paidLater + other.paidLater,
        cancelled + other.cancelled,
        paymentFailed + other.paymentFailed,
        payments + other.payments,
        failedAttempts + other.failedAttempts,
        cents + other.cents,
        paidCents + other.paidCents);
  }

  public long neverPaid() {
    return orders - paidInTime - paidLater;
  }

  /** Returns the orders with an outcome under {@code paid-when: any-payment}. */
  public long ordersThatAre(Outcome outcome) {
    return switch (outcome) {
      case PAID -> paidInTime;
      case CANCELLED -> cancelled;
      case PARTLY_PAID -> 0;
      case PAYMENT_FAILED -> paymentFailed;
      case NOT_ATTEMPTED -> orders - paidInTime - cancelled - paymentFailed;
    };
  }

  public BigDecimal amount() {
    return BigDecimal.valueOf(cents, 2);
  }

  public BigDecimal paidAmount() {
    return BigDecimal.valueOf(paidCents, 2);
  }
}
