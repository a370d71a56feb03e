package io.paylake.formats.mapping;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds when each of its fields has one of the values listed for it. No value equals "". */
final class Condition {
  private final MappedField[] fields;
  private final String[][] allowed;

  Condition(Map<String, List<String>> values, Function<String, Value> slots) {
    fields =
        values.keySet().stream()
            .map(name -> new MappedField(name, slots))
            .toArray(MappedField[]::new);
    allowed =
        values.values().stream().map(list -> list.toArray(String[]::new)).toArray(String[][]::new);
  }

  /** Returns null for a condition with no fields. */
  static @Nullable Condition ifAny(
      Map<String, List<String>> values, Function<String, Value> slots) {
    return values.isEmpty() ? null : new Condition(values, slots);
  }

  boolean holds() throws BadRecord {
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].readInCondition().isOneOf(allowed[i])) {
        return false;
      }
    }
    return true;
  }
}
