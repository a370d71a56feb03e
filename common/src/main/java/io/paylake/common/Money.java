package io.paylake.common;

import java.math.BigDecimal;

/** An amount is the unscaled value of a DECIMAL(18,4). Sums are {@link BigDecimal}s of scale 4. */
public final class Money {
  public static final int SCALE = 4;

  /** The largest magnitude that DECIMAL(18,4) holds. */
  public static final long MAX = 999_999_999_999_999_999L;

  public static final long ABSENT = Long.MIN_VALUE;
  public static final BigDecimal ZERO = BigDecimal.valueOf(0, SCALE);

  private static final int DIGITS = 18;

  private Money() {}

  /** Adds an amount to a sum; an absent one adds nothing. */
  public static BigDecimal add(BigDecimal sum, long amount) {
    return amount == ABSENT ? sum : sum.add(toDecimal(amount));
  }

  /** Returns a sum as an amount, or {@link #ABSENT} if it does not fit in one. */
  public static long toAmount(BigDecimal sum) {
    return sum.precision() <= DIGITS && sum.scale() == SCALE
        ? sum.scaleByPowerOfTen(SCALE).longValue()
        : ABSENT;
  }

  public static BigDecimal toDecimal(long amount) {
    return BigDecimal.valueOf(amount, SCALE);
  }
}
