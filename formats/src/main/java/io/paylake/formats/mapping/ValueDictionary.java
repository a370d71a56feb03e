package io.paylake.formats.mapping;

import io.paylake.formats.row.BadRecord;
import io.paylake.formats.row.BadRecord.Reason;
import io.paylake.formats.row.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values of a field that usually has few: a currency or a dimension. Each is allocated once. A
 * field with more values than are remembered only costs more allocations.
 */
final class ValueDictionary {
  private static final int RECENT = 256;
  private static final int MOST_REMEMBERED = 10_000;

  private record Word(String spelling, String stored) {}

  private final MappedField field;
  private final UnaryOperator<String> normaliser;

  private final Map<String, Word> words = new HashMap<>();
  private final @Nullable Word[] recent = new Word[RECENT];

  ValueDictionary(MappedField field, UnaryOperator<String> normaliser) {
    this.field = field;
    this.normaliser = normaliser;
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
      word = learn(spelling);
      recent[slot] = word;
    }
    return word.stored();
  }

  private Word learn(String spelling) {
    if (words.size() == MOST_REMEMBERED) {
      words.clear();
    }
    return words.computeIfAbsent(spelling, key -> new Word(key, normaliser.apply(key)));
  }
}
