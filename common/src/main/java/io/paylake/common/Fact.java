package io.paylake.common;

import org.jspecify.annotations.Nullable;

/** An order or a payment, after decoding. */
public sealed interface Fact permits Order, Payment {
  /** Makes a record of an input. */
  static Fact of(
      Input input,
      String orderId,
      @Nullable String secondaryId,
      long amount,
      @Nullable String currency,
      Dimensions dimensions,
      long time,
      boolean restated) {
    return switch (input) {
      case ORDERS -> new Order(orderId, secondaryId, amount, currency, dimensions, time, restated);
      case PAYMENTS ->
          new Payment(orderId, secondaryId, amount, currency, dimensions, time, restated);
    };
  }

  Input input();

  String orderId();

  /** Returns an order's user id, or a payment's own id. */
  @Nullable String secondaryId();

  /** Returns the event time. */
  long time();

  /** Returns the amount, or {@link Money#ABSENT}. */
  long amount();

  @Nullable String currency();

  Dimensions dimensions();

  /**
   * Returns whether this came from a CDC update or snapshot row. Between two records of one
   * identity and time, the one that is not restated wins.
   */
  boolean restated();
}
