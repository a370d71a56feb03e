package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings that give the data its meaning, and the verdict that follows from them. */
public record Rules(
    long windowMillis, long skewMillis, long latenessMillis, long horizonMillis, PaidWhen paidWhen)
    implements Serializable {

  public static final Rules DEFAULT =
      new Rules(10 * Times.MINUTE, Times.MINUTE, 30_000, Times.DAY, PaidWhen.ANY_PAYMENT);

  private static final Comparator<Payment> BY_TIME_AND_ID =
      Comparator.comparingLong(Payment::time)
          .thenComparing(Payment::paymentId, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparingLong(Payment::amount);

  /** What it takes for an order to be paid. */
  public enum PaidWhen {
    ANY_PAYMENT,
    FULLY_PAID
  }

  /** Whether a payment counts for the order that it names, or else why not. */
  public enum Eligibility {
    COUNTS,
    AFTER_DEADLINE,
    BEFORE_ORDER,
    OTHER_CURRENCY
  }

  /** Returns whether a payment with this order's id counts for it. */
  public boolean counts(Order order, Payment payment) {
    return !payment.failed() && bearsOn(order, payment);
  }

  /** Returns whether it counts, or is a failed attempt in the order's window, in any currency. */
  public boolean bearsOn(Order order, Payment attempt) {
    return eligibility(
            attempt.time() - order.time(),
            order.currency(),
            attempt.failed() ? null : attempt.currency())
        == Eligibility.COUNTS;
  }

  /**
   * A payment counts when {@code -skew <= payTime - orderTime <= window}, unless both records name
   * a currency and the two differ.
   */
  public Eligibility eligibility(
      long millisAfterOrder, @Nullable String orderCurrency, @Nullable String paymentCurrency) {
    if (millisAfterOrder > windowMillis) {
      return Eligibility.AFTER_DEADLINE;
    }
    if (millisAfterOrder < -skewMillis) {
      return Eligibility.BEFORE_ORDER;
    }
    return orderCurrency == null || paymentCurrency == null || orderCurrency.equals(paymentCurrency)
        ? Eligibility.COUNTS
        : Eligibility.OTHER_CURRENCY;
  }

  /**
   * Judges an order by the payments and failed attempts with its id, in any order and free of
   * repeats.
   */
  public Verdict judge(Order order, List<Payment> payments) {
    if (payments.size() > 1) {
      payments = new ArrayList<>(payments);
      payments.sort(BY_TIME_AND_ID);
    }
    BigDecimal sum = Money.ZERO;
    Payment deciding = null;
    boolean estimated = false;
    Outcome unpaid = Outcome.NOT_ATTEMPTED;
    for (Payment payment : payments) {
      if (counts(order, payment)) {
        unpaid = Outcome.PARTLY_PAID;
        sum = Money.add(sum, payment.amount());
        estimated |= payment.version().estimated();
        if (deciding == null && (paidWhen == PaidWhen.ANY_PAYMENT || covers(sum, order))) {
          deciding = payment;
        }
      } else if (unpaid == Outcome.NOT_ATTEMPTED && bearsOn(order, payment)) {
        unpaid = Outcome.PAYMENT_FAILED;
      }
    }
    boolean paid = paidWhen == PaidWhen.ANY_PAYMENT ? deciding != null : covers(sum, order);
    Outcome outcome =
        paid
            ? Outcome.PAID
            : order.cancelled() && isMadeByDeadline(order) ? Outcome.CANCELLED : unpaid;
    return paid && deciding != null
        ? new Verdict(order, outcome, deciding.paymentId(), deciding.time(), sum, estimated, null)
        : new Verdict(order, outcome, null, Times.NONE, sum, estimated, null);
  }

  /** Returns whether a version of an order is known to have been made by the order's deadline. */
  public boolean isMadeByDeadline(Fact order) {
    long changedAt = order.version().changedAt();
    return changedAt != Times.NONE && changedAt <= order.time() + windowMillis;
  }

  private static boolean covers(BigDecimal sum, Order order) {
    return order.amount() != Money.ABSENT && sum.compareTo(Money.toDecimal(order.amount())) >= 0;
  }

  /**
   * Returns whether a record is an update made more than the window after the record's time. Such a
   * one stands only if it is the sole trace of its row, so it is deferred and never late.
   */
  public boolean isOverdueUpdate(Fact fact) {
    boolean firstSuccess =
        fact instanceof Payment && fact.version().kind() == Version.Kind.TRANSITION;
    return fact.restated()
        && !firstSuccess
        && fact.version().changedAt() > fact.time() + windowMillis;
  }

  /**
   * Returns whether a record is a change to an order past its deadline, which is always deferred.
   */
  public boolean bypassesJoin(Fact fact) {
    return fact instanceof Order
        && isOverdueUpdate(fact)
        && fact.version().kind() != Version.Kind.EXPORT;
  }

  /** Returns whether a record's own time says nothing of when it was sent. */
  public boolean updatesOlderRow(Fact fact) {
    return switch (fact.input()) {
      case ORDERS -> fact.restated() && fact.version().changedAt() > fact.time();
      case PAYMENTS -> isOverdueUpdate(fact);
    };
  }

  /**
   * Returns whether a payment that counts for no open order may be the touched row of one that is
   * stored already. Only reconcile can tell, so it is deferred.
   */
  public static boolean mayBeStoredAlready(Payment payment) {
    return payment.version().kind() == Version.Kind.UPDATE && payment.paymentId() != null;
  }

  /**
   * Returns whether a row was last modified too long after its creation to tell when it was paid.
   */
  public boolean isLongAfterCreation(long createdAt, long lastModifiedAt) {
    return createdAt != Times.NONE && lastModifiedAt > createdAt + windowMillis;
  }

  /** Returns how long after an hour's end the watermark must be for the hour to be sealed. */
  public long sealDelayMillis() {
    return skewMillis + windowMillis + latenessMillis;
  }

  /** Returns the end of the last hour that is complete at a watermark, or {@link Times#NONE}. */
  public long frontierAt(long watermark) {
    return watermark == Times.NONE ? Times.NONE : Times.hourOf(watermark - sealDelayMillis());
  }
}
