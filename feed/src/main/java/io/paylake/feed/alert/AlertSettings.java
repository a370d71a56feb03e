package io.paylake.feed.alert;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import java.io.Serializable;
import java.util.List;

/**
 * What the alerts need to know of the configuration and the run.
 *
 * @param dimensions those of the payments
 * @param hasFailures whether any row can be a failed attempt
 * @param maxDelayMillis how far the watermark trails the newest record by design
 */
record AlertSettings(
    Rules rules, List<String> dimensions, boolean hasFailures, long maxDelayMillis, RunMode mode)
    implements Serializable {
  private static final long STALE_AFTER_MILLIS = 5 * Times.MINUTE;

  static AlertSettings of(Config config, RunMode mode) {
    return new AlertSettings(
        config.rules(),
        config.dimensionColumns(Input.PAYMENTS),
        config.blocks(Input.PAYMENTS).stream()
            .anyMatch(block -> !block.mapping().setback().isEmpty()),
        config.blocks().stream()
            .mapToLong(block -> block.watermark().maxDelayMillis())
            .max()
            .orElse(0),
        mode);
  }

  /** Returns the earliest event time that is news. A drain makes up its time, and so has none. */
  long freshFrom(long now) {
    return mode == RunMode.DRAIN ? Long.MAX_VALUE : now - maxDelayMillis - STALE_AFTER_MILLIS;
  }
}
