package io.paylake.common.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that the user probably meant. */
public final class Suggestions {
  /** A name that differs in no more than one of so many characters is taken for mistyped. */
  private static final int TYPED_PER_SLIP = 4;

  private Suggestions() {}

  /** Returns {@code Did you mean "x"?} after a space, or nothing when no name is near. */
  public static String didYouMean(String given, Collection<String> names) {
    Comparator<String> nearest = Comparator.comparingInt(name -> distance(given, name));
    return names.stream()
        .filter(
            name ->
                hasAllWords(name, given)
                    || distance(given, name) <= given.length() / TYPED_PER_SLIP)
        .min(nearest)
        .or(
            () ->
                names.stream()
                    .min(nearest)
                    .filter(
                        name ->
                            2 * distance(given, name) <= Math.max(given.length(), name.length())))
        .map(name -> " Did you mean \"" + name + "\"?")
        .orElse("");
  }

  /** A name with a part left out, such as a topic without its schema, is far by its letters. */
  private static boolean hasAllWords(String name, String given) {
    return wordsOf(name).containsAll(wordsOf(given));
  }

  private static List<String> wordsOf(String name) {
    return List.of(name.toLowerCase(Locale.ROOT).split("[\\s._-]+", -1));
  }

  private static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
