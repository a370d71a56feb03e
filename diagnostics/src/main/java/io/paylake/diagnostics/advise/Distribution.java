package io.paylake.diagnostics.advise;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;

/** How often each length of time occurred, in milliseconds. */
final class Distribution {
  private final NavigableMap<Long, Long> counts = new TreeMap<>();
  private long total;

  void add(long millis, long count) {
    counts.merge(millis, count, Long::sum);
    total += count;
  }

  long total() {
    return total;
  }

  /** Returns the least value that this share of all does not exceed, or 0 if there is none. */
  long quantile(double share) {
    long seen = 0;
    for (Map.Entry<Long, Long> entry : counts.entrySet()) {
      seen += entry.getValue();
      if (seen >= share * total) {
        return entry.getKey();
      }
    }
    return 0;
  }

  double shareAbove(long millis) {
    return mean(value -> value > millis ? 1 : 0);
  }

  double mean(LongToDoubleFunction function) {
    double sum = 0;
    for (Map.Entry<Long, Long> entry : counts.entrySet()) {
      sum += function.applyAsDouble(entry.getKey()) * entry.getValue();
    }
    return total == 0 ? 0 : sum / total;
  }
}
