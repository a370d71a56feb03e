package io.paylake.common.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that the user probably meant. */
public final class Suggestions {
  private Suggestions() {}

  /** Returns {@code Did you mean "x"?} after a space, or nothing when no name is near. */
  public static String didYouMean(String given, Collection<String> names) {
    return names.stream()
        .min(Comparator.comparingInt(name -> distance(given, name)))
        .filter(name -> 2 * distance(given, name) <= Math.max(given.length(), name.length()))
        .map(name -> " Did you mean \"" + name + "\"?")
        .orElse("");
  }

  private static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
