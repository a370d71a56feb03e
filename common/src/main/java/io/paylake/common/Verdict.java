package io.paylake.common;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * An order and whether it was paid in time: a row of the orders table.
 *
 * @param paymentId the deciding payment's id
 * @param payTime the deciding payment's time, or {@link Times#NONE}
 * @param paidAmount the sum of the payments that count, whatever the verdict
 * @param estimated whether the time of a payment that counts is an estimate
 * @param correctedBy the batch run that last inserted or changed this row
 */
public record Verdict(
    Order order,
    boolean paidInTime,
    @Nullable String paymentId,
    long payTime,
    BigDecimal paidAmount,
    boolean estimated,
    @Nullable String correctedBy) {

  public Verdict withOrder(Order other) {
    return new Verdict(other, paidInTime, paymentId, payTime, paidAmount, estimated, correctedBy);
  }

  public Verdict withCorrectedBy(@Nullable String run) {
    return new Verdict(order, paidInTime, paymentId, payTime, paidAmount, estimated, run);
  }

  /** Returns the time to pay, which is zero when negative or when no payment decided. */
  public long timeToPayMillis() {
    return payTime == Times.NONE ? 0 : Math.max(0, payTime - order.time());
  }
}
