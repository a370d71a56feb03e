package io.paylake.ingest.source;

import io.paylake.ingest.Reading;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows of each topic or file until one of them turns out to be an order or a payment.
 */
final class UnusableSources {

  private final Set<String> usable = new HashSet<>();
  private Map<String, Long> news = new HashMap<>();
  private @Nullable String lastUsable;

  void count(String source, Reading reading) {
    if (source.equals(lastUsable)) {
      return;
    }
    if (usable.contains(source)) {
      lastUsable = source;
    } else if (reading.fact() == null) {
      news.merge(source, 1L, Long::sum);
    } else {
      usable.add(source);
      news.put(source, 0L);
    }
  }

  /** Returns what {@link io.paylake.common.Progress#unusable} reports since the last call. */
  Map<String, Long> take() {
    Map<String, Long> taken = news;
    news = new HashMap<>();
    return taken;
  }
}
