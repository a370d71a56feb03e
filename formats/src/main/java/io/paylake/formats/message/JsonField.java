package io.paylake.formats.message;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.paylake.formats.row.FieldTree;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field as it has been met in JSON. A producer writes its fields in the same order each time, and
 * Jackson confirms an expected name much faster than it looks one up, so each field remembers the
 * one that came after it.
 */
final class JsonField {
  private static final int MOST_REMEMBERED = 2_000;

  private final SerializedString name;
  private final FieldTree node;
  private final Map<String, JsonField> children = new HashMap<>();
  private @Nullable JsonField firstChild;
  private @Nullable JsonField following;

  JsonField(String name, FieldTree node) {
    this.name = new SerializedString(name);
    this.node = node;
  }

  FieldTree node() {
    return node;
  }

  /**
   * Reads the name of this object's next field, or its end.
   *
   * @param previous the field read last, or null at the start of the object
   */
  @Nullable JsonField nextChild(JsonParser parser, @Nullable JsonField previous)
      throws IOException {
    JsonField expected = previous == null ? firstChild : previous.following;
    if (expected == null) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.name)) {
      return expected;
    }
    return parser.currentToken() == JsonToken.FIELD_NAME
        ? learn(parser.currentName(), previous)
        : null;
  }

  private JsonField learn(String found, @Nullable JsonField previous) {
    JsonField child = children.get(found);
    if (child == null) {
      child = new JsonField(found, node.child(found));
      // Half a surrogate pair has no bytes to expect.
      if (children.size() == MOST_REMEMBERED
          || found.chars().anyMatch(c -> Character.isSurrogate((char) c))) {
        return child;
      }
      children.put(found, child);
    }
    if (previous == null) {
      firstChild = child;
    } else {
      previous.following = child;
    }
    return child;
  }
}
