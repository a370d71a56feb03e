package io.paylake.formats.mapping;

import io.paylake.common.CompositeId;
import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An id in one field or several, or in none if the role is turned off. */
final class IdField {

  private final List<Value> parts;

  IdField(List<String> fields, Slots slots) {
    parts = fields.stream().map(slots::want).toList();
  }

  /** Returns the id, or null if any part of it has no value. */
  @Nullable String read() throws BadRecord {
    if (parts.size() == 1) {
      return TextField.id(parts.get(0));
    }
    List<String> texts = new ArrayList<>(parts.size());
    for (Value part : parts) {
      String text = TextField.id(part);
      if (text == null) {
        return null;
      }
      texts.add(text);
    }
    return texts.isEmpty() ? null : CompositeId.of(texts);
  }

  @Nullable Value missingPart() {
    return parts.stream().filter(Value::isMissing).findFirst().orElse(null);
  }
}
