package io.paylake.formats;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.paylake.common.FileState;
import io.paylake.common.config.Format;
import io.paylake.formats.file.RawLayout;
import io.paylake.formats.message.JsonReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reject's raw bytes need to be decoded again. It is stored as JSON. */
@SuppressWarnings("ArrayRecordComponent")
record RejectContext(int block, RawLayout layout, byte @Nullable [] key, @Nullable FileState file) {

  ByteBuffer toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonReader.JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("format", layout.format().name());
      json.writeBooleanField("utf8", layout.utf8());
      if (layout.format() == Format.CSV) {
        json.writeStringField("separator", String.valueOf(layout.separator()));
        json.writeFieldName("header");
        json.writeArray(layout.header().toArray(String[]::new), 0, layout.header().size());
      }
      if (block > 0) {
        json.writeNumberField("block", block);
      }
      if (file != null) {
        json.writeNumberField("file", file.packed());
      }
      if (key != null) {
        json.writeBinaryField("key", key);
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  static RejectContext of(byte[] stored) {
    Format format = Format.JSON;
    boolean utf8 = false;
    char separator = ',';
    List<String> header = new ArrayList<>();
    byte[] key = null;
    int block = 0;
    FileState file = null;
    try (JsonParser json = JsonReader.JSON.createParser(stored)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        switch (name) {
          case "format" -> format = Format.valueOf(json.getText());
          case "utf8" -> utf8 = json.getBooleanValue();
          case "separator" -> separator = json.getText().charAt(0);
          case "block" -> block = json.getIntValue();
          case "file" -> file = FileState.unpack(json.getLongValue());
          case "key" -> key = json.getBinaryValue();
          case "header" -> {
            while (json.nextToken() == JsonToken.VALUE_STRING) {
              header.add(json.getText());
            }
          }
          default -> json.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new RejectContext(block, new RawLayout(format, utf8, separator, header), key, file);
  }
}
