package io.paylake.common;

import org.jspecify.annotations.Nullable;

/** An order or a payment, after decoding. */
public sealed interface Fact permits Order, Payment {
  Input input();

  String orderId();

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
