package io.paylake.formats.file;

import com.fasterxml.jackson.core.JsonGenerator;
import io.paylake.common.config.Format;
import io.paylake.formats.message.JsonReader;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A row of a binary file has no bytes of its own, so its reject keeps it as JSON. */
final class RowJson {
  static final RawLayout LAYOUT = RawLayout.of(Format.JSON, true);

  private RowJson() {}

  static byte[] of(Row row) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonReader.JSON.createGenerator(bytes)) {
      json.writeStartObject();
      for (Value value : row.values()) {
        if (value.kind() == Value.Kind.ABSENT || value.kind() == Value.Kind.NESTED) {
          continue;
        }
        json.writeFieldName(value.path());
        switch (value.kind()) {
          case NULL -> json.writeNull();
          case NUMBER, INSTANT -> json.writeNumber(value.toString());
          default -> json.writeString(value.readable());
        }
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
