package io.paylake.common;

import org.jspecify.annotations.Nullable;

/** One version of an order. Its id identifies it. */
public record Order(
    String orderId,
    @Nullable String userId,
    long amount,
    @Nullable String currency,
    Dimensions dimensions,
    long time,
    Version version)
    implements Fact {

  @Override
  public Input input() {
    return Input.ORDERS;
  }

  @Override
  public @Nullable String secondaryId() {
    return userId;
  }
}
