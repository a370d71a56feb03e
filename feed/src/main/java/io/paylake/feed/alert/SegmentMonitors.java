package io.paylake.feed.alert;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The monitors of the success rate, overall and for the busiest values of each dimension. */
final class SegmentMonitors {
  static final int KEPT_VALUES = 1_000;

  private final Map<@Nullable String, Map<Segment, RateMonitor>> byDimension = new HashMap<>();

  RateMonitor of(Segment segment) {
    return byDimension
        .computeIfAbsent(segment.dimension(), unused -> new LinkedHashMap<>())
        .computeIfAbsent(segment, unused -> new RateMonitor());
  }

  /** Returns a segment's usual rate, or 1 if that is not known. */
  double usualRate(Segment segment) {
    RateMonitor monitor = byDimension.getOrDefault(segment.dimension(), Map.of()).get(segment);
    return monitor != null && monitor.baseline.isKnown() ? monitor.baseline.rate() : 1;
  }

  Stream<Map.Entry<Segment, RateMonitor>> all() {
    return byDimension.values().stream().flatMap(values -> values.entrySet().stream());
  }

  /** Drops the quietest values of a dimension that has twice as many as are kept. */
  void trim(long now) {
    for (Map<Segment, RateMonitor> values : byDimension.values()) {
      if (values.size() > 2 * KEPT_VALUES) {
        List<Segment> quietest =
            values.entrySet().stream()
                .sorted(Comparator.comparingDouble(each -> each.getValue().baseline.weight(now)))
                .limit(values.size() - KEPT_VALUES)
                .map(Map.Entry::getKey)
                .toList();
        quietest.forEach(values::remove);
      }
    }
  }

  void removeIf(Predicate<Segment> unwanted) {
    byDimension.values().forEach(values -> values.keySet().removeIf(unwanted));
  }

  void write(ByteWriter out) {
    out.writeAll(
        all().toList(),
        (each, to) -> {
          to.writeOptionalText(each.getKey().dimension());
          to.writeOptionalText(each.getKey().value());
          each.getValue().baseline.write(to);
        });
  }

  void read(ByteReader in) {
    for (int left = in.readSize(); left > 0; left--) {
      of(new Segment(in.readOptionalText(), in.readOptionalText())).baseline.read(in);
    }
  }
}
