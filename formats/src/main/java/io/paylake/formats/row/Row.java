package io.paylake.formats.row;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slots of the fields that someone wants, by dotted path. Formats skip all other fields. */
public final class Row {
  private static final int MOST_FIELDS = 2_000;

  private final Map<String, Value> byPath = new HashMap<>();
  private final List<Value> values = new ArrayList<>();
  private Value[] toClear = new Value[0];
  private boolean wantsAll;

  /** Asks for a field. All are asked for before the first record is read. */
  public Value want(String path) {
    Value value = byPath.get(path);
    if (value == null) {
      value = new Value(path);
      byPath.put(path, value);
      values.add(value);
      toClear = values.toArray(Value[]::new);
    }
    return value;
  }

  /** Asks for every field that the records turn out to have. */
  public void wantAll() {
    wantsAll = true;
  }

  /** Returns the slot for a field of the source, or null if nobody wants it. */
  public @Nullable Value find(String path) {
    return takesMore() ? want(path) : byPath.get(path);
  }

  public boolean wantsBelow(String path) {
    return takesMore() || namesBelow(path);
  }

  /** Returns whether a field inside this one has a slot already. */
  public boolean namesBelow(String path) {
    String prefix = path + ".";
    return values.stream().anyMatch(value -> value.path().startsWith(prefix));
  }

  boolean wantsAll() {
    return wantsAll;
  }

  private boolean takesMore() {
    return wantsAll && values.size() < MOST_FIELDS;
  }

  public List<Value> values() {
    return values;
  }

  public void clear() {
    for (Value value : toClear) {
      value.set(Value.Kind.ABSENT);
    }
  }
}
