package io.paylake.common;

import java.util.Locale;

/** One of the two streams. */
public enum Input {
  ORDERS,
  PAYMENTS;

  /** Returns the name used in the configuration, the tables and messages. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Input ofLabel(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }
}
