package io.paylake.common;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** A value for each {@link Input}. Unlike a plain map, it cannot lack one. */
public final class PerInput<T> implements Serializable {
  private final Map<Input, T> values = new EnumMap<>(Input.class);

  private PerInput() {}

  /** Calls the function once for each input, in the order of the constants. */
  public static <T> PerInput<T> of(Function<Input, T> valueOf) {
    var all = new PerInput<T>();
    for (Input input : Input.values()) {
      all.values.put(input, valueOf.apply(input));
    }
    return all;
  }

  public T get(Input input) {
    return Objects.requireNonNull(values.get(input));
  }

  /** Returns the values in the order of the inputs. */
  public List<T> values() {
    return List.copyOf(values.values());
  }
}
