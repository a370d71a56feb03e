package io.paylake.formats.message;

import java.util.Arrays;
import java.util.List;

/**
 * Where an object or a list stands in a JSON message, so that it can be read later.
 *
 * @param elements for a list, its items; those that are not objects are empty
 */
record JsonSpan(int start, int end, List<JsonSpan> elements) {
  static final JsonSpan EMPTY = new JsonSpan(0, 0, List.of());

  static JsonSpan of(byte[] message) {
    return new JsonSpan(0, message.length, List.of());
  }

  byte[] copyFrom(byte[] message) {
    return Arrays.copyOfRange(message, start, end);
  }
}
