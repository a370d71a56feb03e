package io.paylake.common.config;

import java.io.Serializable;
import java.util.Map;

/** Settings handed on to a library. They may hold secrets, so only their keys are printed. */
public record Passthrough(Map<String, String> values) implements Serializable {
  public static final Passthrough NONE = new Passthrough(Map.of());

  public Passthrough {
    values = Map.copyOf(values);
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
