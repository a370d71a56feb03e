package io.paylake.common;

import org.jspecify.annotations.Nullable;

/** An order, a payment or a failed attempt, after decoding. */
public sealed interface Fact permits Order, Payment {
  /** Makes a record of an input, neither cancelled nor failed. */
  static Fact of(
      Input input,
      String orderId,
      @Nullable String secondaryId,
      long amount,
      @Nullable String currency,
      Dimensions dimensions,
      long time,
      Version version) {
    return switch (input) {
      case ORDERS -> new Order(orderId, secondaryId, amount, currency, dimensions, time, version);
      case PAYMENTS ->
          new Payment(orderId, secondaryId, amount, currency, dimensions, time, version);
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

  Version version();

  /** Returns whether this is a failed attempt. */
  default boolean failed() {
    return false;
  }

  /** Returns whether this may be a later version of a row that was seen before. */
  default boolean restated() {
    return version().restated();
  }

  /** Returns this record with other values for the parts that a repair may change. */
  Fact with(@Nullable String secondaryId, Dimensions dimensions, Version version);

  default Fact withVersion(Version other) {
    return with(secondaryId(), dimensions(), other);
  }

  default Fact withDimensions(Dimensions other) {
    return with(secondaryId(), other, version());
  }
}
