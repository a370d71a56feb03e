package io.paylake.formats.mapping;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values of a field that has few: a currency or a dimension. Each is allocated once, and their
 * number is bounded, since every one makes its own rows of metrics.
 */
final class ValueDictionary {
  private static final int RECENT = 256;

  private record Word(String spelling, String stored) {}

  private final MappedField field;
  private final UnaryOperator<String> normaliser;
  private final int limit;
  private final String limitSetting;
  private final Map<String, Word> words = new HashMap<>();
  private final @Nullable Word[] recent = new Word[RECENT];

  ValueDictionary(
      MappedField field, UnaryOperator<String> normaliser, int limit, String limitSetting) {
    this.field = field;
    this.normaliser = normaliser;
    this.limit = limit;
    this.limitSetting = limitSetting;
  }

  @Nullable String read() throws BadRecord {
    Value value = field.read();
    // One value, as most shops' currency is, needs no hash.
    int hashed = words.size() > 1 ? value.length() : 0;
    int hash = 0;
    for (int i = 0; i < hashed; i++) {
      hash = 31 * hash + value.charAt(i);
    }
    int slot = hash & (RECENT - 1);
    Word word = recent[slot];
    if (word == null || !value.is(word.spelling())) {
      String spelling = TextField.read(value, Reason.BAD_VALUE);
      if (spelling == null) {
        return null;
      }
      word = learn(spelling, value);
      recent[slot] = word;
    }
    return word.stored();
  }

  private Word learn(String spelling, Value value) throws BadRecord {
    if (words.size() >= limit && !words.containsKey(spelling)) {
      throw BadRecord.of(
          Reason.TOO_MANY_VALUES,
          value,
          "is past the limit of %d distinct values. Use a coarser field, or raise %s."
              .formatted(limit, limitSetting));
    }
    return words.computeIfAbsent(spelling, key -> new Word(key, normaliser.apply(key)));
  }
}
