package io.paylake.common;

import org.jspecify.annotations.Nullable;

/** An order as it was placed. Its id identifies it. */
public record Order(
    String orderId,
    @Nullable String userId,
    long amount,
    @Nullable String currency,
    Dimensions dimensions,
    long time,
    boolean restated)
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
