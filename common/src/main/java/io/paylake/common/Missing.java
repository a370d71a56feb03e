package io.paylake.common;

import java.io.Serializable;

/** How many records of each input the producers are estimated not to have sent. */
public record Missing(long orders, long payments) implements Serializable {
  public static final Missing NONE = new Missing(0, 0);

  public static Missing of(Input input, long records) {
    return switch (input) {
      case ORDERS -> new Missing(records, 0);
      case PAYMENTS -> new Missing(0, records);
    };
  }

  public long get(Input input) {
    return switch (input) {
      case ORDERS -> orders;
      case PAYMENTS -> payments;
    };
  }

  public Missing plus(Missing other) {
    return new Missing(orders + other.orders, payments + other.payments);
  }

  Missing max(Missing other) {
    return new Missing(Math.max(orders, other.orders), Math.max(payments, other.payments));
  }
}
