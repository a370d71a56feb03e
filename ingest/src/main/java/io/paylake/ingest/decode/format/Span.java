package io.paylake.ingest.decode.format;

import java.util.Arrays;
import java.util.List;

/**
 * Where an object or a list stands in a JSON message, so that it can be read later.
 *
 * @param elements for a list, its items; those that are not objects are empty
 */
record Span(int start, int end, List<Span> elements) {
  static final Span EMPTY = new Span(0, 0, List.of());

  static Span of(byte[] message) {
    return new Span(0, message.length, List.of());
  }

  byte[] copyFrom(byte[] message) {
    return Arrays.copyOfRange(message, start, end);
  }
}
