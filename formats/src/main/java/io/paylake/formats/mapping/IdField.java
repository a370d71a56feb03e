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

  private final MappedField[] parts;

  IdField(List<String> fields, Slots slots) {
    parts =
        fields.stream().map(name -> new MappedField(name, slots::want)).toArray(MappedField[]::new);
  }

  /** Returns the id, or null if any part of it has no value. */
  @Nullable String read() throws BadRecord {
    if (parts.length == 1) {
      return TextField.id(parts[0].read());
    }
    List<String> texts = new ArrayList<>(parts.length);
    for (MappedField part : parts) {
      String text = TextField.id(part.read());
      if (text == null) {
        return null;
      }
      texts.add(text);
    }
    return texts.isEmpty() ? null : CompositeId.of(texts);
  }

  @Nullable Value missingPart() throws BadRecord {
    for (MappedField part : parts) {
      Value value = part.read();
      if (value.isMissing()) {
        return value;
      }
    }
    return null;
  }
}
