package io.paylake.feed.alert;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the commonest failure code in fixed memory, after Misra and Gries. It is exact up to twenty
 * codes. Among more, a count may be short by a twentieth of all failures.
 */
final class CommonestCode {
  private static final int MOST = 20;

  private final Map<String, Long> counts = new HashMap<>();
  private long discounted;

  void add(String code, long count) {
    counts.merge(code, count, Long::sum);
    if (counts.size() > MOST) {
      long least = counts.values().stream().min(Comparator.naturalOrder()).orElseThrow();
      counts.replaceAll((unused, each) -> each - least);
      counts.values().removeIf(each -> each == 0);
      discounted += least;
    }
  }

  /** Returns null if there is none, or if a code that was dropped may be commoner. */
  @Nullable String commonest() {
    return counts.entrySet().stream()
        .filter(each -> each.getValue() > discounted)
        .max(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  void clear() {
    counts.clear();
    discounted = 0;
  }
}
