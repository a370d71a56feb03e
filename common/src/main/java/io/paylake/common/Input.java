package io.paylake.common;

import java.util.Locale;

/**
 * A kind of record, and the source that brings it. Code that differs by input switches over these
 * constants with no default, or holds a {@link PerInput}, so the compiler finds it for a new one.
 */
public enum Input {
  ORDERS,
  PAYMENTS;

  private static final Input[] ALL = values();

  private final String label = name().toLowerCase(Locale.ROOT);

  /** Returns the name used in the configuration, the tables and messages. */
  public String label() {
    return label;
  }

  public static Input ofLabel(String label) {
    for (Input input : ALL) {
      if (input.label.equals(label)) {
        return input;
      }
    }
    throw new IllegalArgumentException(label + " is not an input");
  }
}
