package io.paylake.common;

import java.util.Locale;

/**
 * A kind of record, and the source that brings it. Code that differs by input switches over these
 * constants with no default, or holds a {@link PerInput}, so the compiler finds it for a new one.
 */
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
