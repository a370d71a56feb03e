package io.paylake.common;

import java.util.Locale;

/** What had become of an order at its deadline. It is the first of these that holds. */
public enum Outcome {
  PAID,
  CANCELLED,
  /** A payment counts, but too little for {@code fully-paid}. */
  PARTLY_PAID,
  /** A failed attempt lies in the order's window. */
  PAYMENT_FAILED,
  NOT_ATTEMPTED;

  private static final Outcome[] ALL = values();

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** Returns the name used in the tables and messages. */
  public String label() {
    return label;
  }

  /** Returns the column of {@code order_metrics} that counts such orders. */
  public String countColumn() {
    return name().toLowerCase(Locale.ROOT) + "_orders";
  }

  public static Outcome ofLabel(String label) {
    for (Outcome outcome : ALL) {
      if (outcome.label.equals(label)) {
        return outcome;
      }
    }
    throw new IllegalArgumentException(label + " is not an outcome");
  }
}
