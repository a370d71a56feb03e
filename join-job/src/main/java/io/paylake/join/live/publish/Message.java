package io.paylake.join.live.publish;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.paylake.join.live.publish.Kind.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value for each field of a kind. Consumers rely on the bytes of a key never changing. */
record Message(Kind kind, List<@Nullable Object> values) {
  static final String TYPE = "type";

  private static final JsonFactory JSON = new JsonFactory();
  private static final DateTimeFormatter MILLIS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  String key() {
    return json(named(kind.keyFields()));
  }

  String value() {
    return json(named(kind.fields()));
  }

  private Map<String, @Nullable Object> named(List<Field> fields) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put(TYPE, kind.label());
    for (int index = 0; index < fields.size(); index++) {
      object.put(fields.get(index).name(), values.get(index));
    }
    return object;
  }

  static String json(Object value) {
    var text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        out.writeFieldName((String) field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Instant time) {
      out.writeString(MILLIS.format(time));
    } else if (value instanceof BigDecimal money) {
      out.writeNumber(money.toPlainString());
    } else {
      out.writeObject(value);
    }
  }

  /** Returns the text fields of a key, which are none if something else wrote it. */
  static Map<String, String> parseKey(byte[] key) {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser in = JSON.createParser(key)) {
      in.nextToken();
      for (String name; (name = in.nextFieldName()) != null; in.skipChildren()) {
        if (in.nextToken() == JsonToken.VALUE_STRING) {
          fields.put(name, in.getText());
        }
      }
      return fields;
    } catch (IOException notJson) {
      return Map.of();
    }
  }
}
