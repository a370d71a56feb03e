package io.paylake.common.config;

import java.io.Serializable;
import java.util.List;

/** How often the stream commits, and the absolute folder or URI that keeps its state. */
public record CheckpointConfig(long intervalMillis, String path) implements Serializable {

  static final List<String> KEYS = List.of("interval", "path");

  private static final long SHORTEST_INTERVAL = 10;

  static CheckpointConfig read(Section section, WarehouseConfig warehouse) {
    section.allowOnly(KEYS);
    long interval = section.millis("interval", 30_000);
    if (interval < SHORTEST_INTERVAL) {
      throw section.mustBe("interval", "at least " + Durations.format(SHORTEST_INTERVAL));
    }
    if (warehouse.path() == null && !section.has("path")) {
      throw section.error("path", "is required when the warehouse has no path.");
    }
    String path = section.text("path", warehouse.path() + "/checkpoints");
    return new CheckpointConfig(interval, section.resolve(path));
  }
}
