package io.paylake.formats.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/**
 * Where an object or a list stands in some JSON, so that it can be read later.
 *
 * @param elements for a list, its items
 */
@SuppressWarnings("ArrayRecordComponent")
record JsonSpan(byte[] source, int start, int end, List<JsonSpan> elements) {
  static final JsonSpan EMPTY = of(new byte[0]);

  static JsonSpan of(byte[] json) {
    return new JsonSpan(json, 0, json.length, List.of());
  }

  static JsonSpan of(CharSequence json) {
    return of(json.toString().getBytes(UTF_8));
  }

  boolean isObject() {
    return start < end && source[start] == '{';
  }

  boolean holdsOnlyObjects() {
    return elements.stream().allMatch(JsonSpan::isObject);
  }

  byte[] copy() {
    return start == 0 && end == source.length ? source : Arrays.copyOfRange(source, start, end);
  }
}
