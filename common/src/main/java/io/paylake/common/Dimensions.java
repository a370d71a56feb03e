package io.paylake.common;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A record's dimension values, in the order of the configuration. Trailing nulls are not kept, so a
 * record from before a dimension was added equals one in which it is absent.
 */
public final class Dimensions implements Comparable<Dimensions> {
  public static final Dimensions NONE = new Dimensions(new String[0]);

  private static final Comparator<@Nullable String> TEXT =
      Comparator.nullsLast(Comparator.naturalOrder());

  private final @Nullable String[] values;

  private Dimensions(@Nullable String[] values) {
    this.values = values;
  }

  /** Wraps the values, which the caller must not change afterwards. */
  public static Dimensions of(@Nullable String... values) {
    int size = values.length;
    while (size > 0 && values[size - 1] == null) {
      size--;
    }
    if (size == 0) {
      return NONE;
    }
    return new Dimensions(size == values.length ? values : Arrays.copyOf(values, size));
  }

  /** Returns the number of values up to the last that is present. */
  public int size() {
    return values.length;
  }

  public @Nullable String get(int index) {
    return index < values.length ? values[index] : null;
  }

  /** Returns these values with one that is present replaced. */
  public Dimensions with(int index, String value) {
    @Nullable String[] changed = values.clone();
    changed[index] = value;
    return new Dimensions(changed);
  }

  /** Compares value by value. An absent one, trailing or not, comes last. */
  @Override
  public int compareTo(Dimensions other) {
    int order = 0;
    for (int index = 0; order == 0 && index < Math.max(size(), other.size()); index++) {
      order = TEXT.compare(get(index), other.get(index));
    }
    return order;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dimensions that && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values);
  }
}
