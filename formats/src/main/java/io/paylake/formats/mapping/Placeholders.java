package io.paylake.formats.mapping;

import io.paylake.formats.row.Value;
import java.util.Locale;
import java.util.Set;

/** What exports put in place of an amount or a time that they do not have. */
final class Placeholders {
  private static final Set<String> WORDS =
      Set.of("", "-", "--", "–", "—", "null", "none", "n/a", "na", "#n/a", "nan", "nat", "\\n");

  private Placeholders() {}

  static boolean includes(Value value) {
    String text = value.toString().strip().toLowerCase(Locale.ROOT);
    return value.kind() != Value.Kind.NESTED
        && (WORDS.contains(text) || text.startsWith("0000-00-00"));
  }
}
