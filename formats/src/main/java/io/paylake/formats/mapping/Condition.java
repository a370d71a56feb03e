package io.paylake.formats.mapping;

import io.paylake.formats.row.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Holds when each of its fields has one of the values listed for it. No value equals "". */
final class Condition {
  private final Value[] fields;
  private final String[][] allowed;

  Condition(Map<String, List<String>> values, Function<String, Value> slots) {
    fields = values.keySet().stream().map(slots).toArray(Value[]::new);
    allowed =
        values.values().stream().map(list -> list.toArray(String[]::new)).toArray(String[][]::new);
  }

  boolean holds() {
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].isOneOf(allowed[i])) {
        return false;
      }
    }
    return true;
  }
}
