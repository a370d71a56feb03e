package io.paylake.common;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * An order and what became of it by its deadline: a row of the orders table.
 *
 * @param outcome null for an unpaid order that was stored before failed attempts were kept
 * @param paymentId the deciding payment's id
 * @param payTime the deciding payment's time, or {@link Times#NONE}
 * @param paidAmount the sum of the payments that count, whatever the verdict
 * @param estimated whether the time of a payment that counts is an estimate
 * @param correctedBy the batch run that last inserted or changed this row
 */
public record Verdict(
    Order order,
    @Nullable Outcome outcome,
    @Nullable String paymentId,
    long payTime,
    BigDecimal paidAmount,
    boolean estimated,
    @Nullable String correctedBy) {

  public boolean paidInTime() {
    return outcome == Outcome.PAID;
  }

  /**
   * Returns whether it rests on an estimated time, or on a cancellation whose time is not known.
   */
  public boolean isUncertain() {
    return estimated
        || (order.cancelled() && outcome != Outcome.PAID && outcome != Outcome.CANCELLED);
  }

  public Verdict withOrder(Order other) {
    return new Verdict(other, outcome, paymentId, payTime, paidAmount, estimated, correctedBy);
  }

  public Verdict withOutcome(@Nullable Outcome other) {
    return new Verdict(order, other, paymentId, payTime, paidAmount, estimated, correctedBy);
  }

  public Verdict withCorrectedBy(@Nullable String run) {
    return new Verdict(order, outcome, paymentId, payTime, paidAmount, estimated, run);
  }

  /** Returns the time to pay, which is zero when negative or when no payment decided. */
  public long timeToPayMillis() {
    return payTime == Times.NONE ? 0 : Math.max(0, payTime - order.time());
  }
}
