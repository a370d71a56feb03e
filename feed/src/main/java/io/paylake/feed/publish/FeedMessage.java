package io.paylake.feed.publish;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.paylake.feed.publish.MessageKind.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value for each field of a kind. Consumers rely on the bytes of a key never changing. */
record FeedMessage(MessageKind kind, List<@Nullable Object> values) {
  static final String TYPE = "type";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN).build();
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
      Object value = values.get(index);
      object.put(
          fields.get(index).name(), value instanceof Instant time ? MILLIS.format(time) : value);
    }
    return object;
  }

  static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the fields of a key, which are none if something else wrote it. */
  static JsonNode parseKey(byte @Nullable [] key) {
    try {
      return key == null ? JSON.missingNode() : JSON.readTree(key);
    } catch (IOException notJson) {
      return JSON.missingNode();
    }
  }
}
