package io.paylake.formats.message;

import com.fasterxml.jackson.core.JsonGenerator;
import io.paylake.formats.row.Row;
import io.paylake.formats.row.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A row of a binary file has no bytes of its own, so its reject keeps it as JSON. */
public final class RowJson {

  private RowJson() {}

  public static byte[] of(Row row) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonReader.JSON.createGenerator(bytes)) {
      json.writeStartObject();
      for (Value value : row.values()) {
        if (value.kind() == Value.Kind.ABSENT
            || value.kind() == Value.Kind.NESTED
            || holdsFields(value, row)) {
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

  /** An object in a string is written by its fields, which would otherwise be read twice. */
  private static boolean holdsFields(Value value, Row row) {
    return !value.isEmpty() && value.charAt(0) == '{' && row.namesBelow(value.path());
  }
}
