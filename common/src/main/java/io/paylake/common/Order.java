package io.paylake.common;

import org.jspecify.annotations.Nullable;

/**
 * One version of an order. Its id identifies it.
 *
 * @param cancelled whether this version matches {@code cancelled-when}
 */
public record Order(
    String orderId,
    @Nullable String userId,
    long amount,
    @Nullable String currency,
    Dimensions dimensions,
    long time,
    Version version,
    boolean cancelled)
    implements Fact {

  /** Makes a version that is not cancelled. */
  public Order(
      String orderId,
      @Nullable String userId,
      long amount,
      @Nullable String currency,
      Dimensions dimensions,
      long time,
      Version version) {
    this(orderId, userId, amount, currency, dimensions, time, version, false);
  }

  public Order asCancelled() {
    return new Order(orderId, userId, amount, currency, dimensions, time, version, true);
  }

  @Override
  public Order with(@Nullable String otherUser, Dimensions otherDimensions, Version otherVersion) {
    return new Order(
        orderId, otherUser, amount, currency, otherDimensions, time, otherVersion, cancelled);
  }

  @Override
  public Input input() {
    return Input.ORDERS;
  }

  @Override
  public @Nullable String secondaryId() {
    return userId;
  }
}
