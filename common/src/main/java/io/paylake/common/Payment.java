package io.paylake.common;

import org.jspecify.annotations.Nullable;

/**
 * A payment for one order. It is identified by (order id, payment id), or without a payment id by
 * (order id, time, amount).
 */
public record Payment(
    String orderId,
    @Nullable String paymentId,
    long amount,
    @Nullable String currency,
    Dimensions dimensions,
    long time,
    Version version)
    implements Fact {

  @Override
  public Input input() {
    return Input.PAYMENTS;
  }

  @Override
  public @Nullable String secondaryId() {
    return paymentId;
  }
}
