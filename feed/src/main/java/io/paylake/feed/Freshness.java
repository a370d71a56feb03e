package io.paylake.feed;

import static java.util.Objects.requireNonNull;

import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import java.io.Serializable;

/**
 * Which event time is near enough to the wall clock for alerts and provisional figures.
 *
 * @param lagMillis how far the watermark may be behind the wall clock
 */
record Freshness(Rules rules, long lagMillis) implements Serializable {
  static Freshness of(Config config) {
    long bound =
        config.blocks().stream()
            .mapToLong(block -> block.watermark().maxDelayMillis())
            .max()
            .orElse(0);
    return new Freshness(config.rules(), bound + requireNonNull(config.live()).staleAfterMillis());
  }

  long firstDeadline(long now) {
    return now - lagMillis;
  }

  /** Returns the start of the oldest window that can be open at the greatest lag. */
  long firstWindow(long now) {
    return now - lagMillis - rules.sealDelayMillis() - WindowSums.PAYMENT_WINDOW_MILLIS;
  }

  /** Returns the time of the oldest record that can bear on a fresh window or deadline. */
  long firstRecord(long now) {
    return firstWindow(now) - rules.skewMillis();
  }
}
