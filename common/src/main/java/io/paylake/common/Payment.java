package io.paylake.common;

import org.jspecify.annotations.Nullable;

/**
 * An attempt to pay for one order. One that succeeded is identified by (order id, payment id), or
 * without a payment id by (order id, time, amount). One id may fail several times before that.
 *
 * @param failure null if it succeeded
 */
public record Payment(
    String orderId,
    @Nullable String paymentId,
    long amount,
    @Nullable String currency,
    Dimensions dimensions,
    long time,
    Version version,
    @Nullable Failure failure)
    implements Fact {

  /** Why an attempt failed, in the source's words, if it says. */
  public record Failure(@Nullable String code) {
    /**
     * Returns whether a code may be that of an earlier failure, whose own may have been filled in
     * only later.
     */
    public static boolean mayBeSame(@Nullable String code, @Nullable String earlier) {
      return earlier == null || earlier.equals(code);
    }
  }

  /** Makes a payment that succeeded. */
  public Payment(
      String orderId,
      @Nullable String paymentId,
      long amount,
      @Nullable String currency,
      Dimensions dimensions,
      long time,
      Version version) {
    this(orderId, paymentId, amount, currency, dimensions, time, version, null);
  }

  public Payment asFailed(@Nullable String code) {
    return new Payment(
        orderId, paymentId, amount, currency, dimensions, time, version, new Failure(code));
  }

  @Override
  public boolean failed() {
    return failure != null;
  }

  public @Nullable String failureCode() {
    return failure == null ? null : failure.code();
  }

  @Override
  public Payment with(@Nullable String otherId, Dimensions otherDimensions, Version otherVersion) {
    return new Payment(
        orderId, otherId, amount, currency, otherDimensions, time, otherVersion, failure);
  }

  @Override
  public Input input() {
    return Input.PAYMENTS;
  }

  @Override
  public @Nullable String secondaryId() {
    return paymentId;
  }
}
