package io.paylake.formats.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.paylake.formats.message.JsonReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Finds lists in JSON by their dotted paths. */
public final class JsonLists {
  private JsonLists() {}

  /** Returns the path of the first list of objects in some JSON, which may be cut off. */
  public static Optional<String> firstIn(byte[] json) {
    try (JsonParser parser = JsonReader.JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        String path = token == JsonToken.START_ARRAY ? pathOf(parser) : "";
        if (!path.isEmpty() && parser.nextToken() == JsonToken.START_OBJECT) {
          return Optional.of(path);
        }
      }
      return Optional.empty();
    } catch (IOException cutOff) {
      return Optional.empty();
    }
  }

  /** Returns the path of the list that a parser has just opened. */
  static String pathOf(JsonParser parser) {
    Deque<String> names = new ArrayDeque<>();
    for (var context = parser.getParsingContext().getParent();
        context.inObject();
        context = context.getParent()) {
      names.push(context.getCurrentName());
    }
    return String.join(".", names);
  }
}
