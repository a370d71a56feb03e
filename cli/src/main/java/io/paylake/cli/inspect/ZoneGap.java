package io.paylake.cli.inspect;

import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import java.util.List;
import java.util.Optional;

/**
 * Notices inputs that are read in different zones, by how long after their orders payments come.
 */
final class ZoneGap {
  private static final long STEP = 30 * Times.MINUTE;
  private static final long PROMPT = 15 * Times.MINUTE;

  private ZoneGap() {}

  /** Says so if most payments would be prompt, but for an offset that two zones could have. */
  static Optional<String> describe(Config config, List<Long> sortedDelays) {
    long skew = Math.min(config.rules().skewMillis(), STEP - PROMPT);
    long median = sortedDelays.get(sortedDelays.size() / 2);
    long offset = Math.floorDiv(median + skew, STEP) * STEP;
    long prompt =
        sortedDelays.stream()
            .filter(delay -> delay - offset >= -skew && delay - offset <= PROMPT)
            .count();
    long gap = Math.abs(offset);
    if (gap < Times.HOUR || gap >= Times.DAY || 2 * prompt <= sortedDelays.size()) {
      return Optional.empty();
    }
    return Optional.of(
        ("Most sampled payments are about %s %s their orders, which looks like a time zone. Set"
                + " orders.time-zone (now %s) or payments.time-zone (now %s) to the zone of that"
                + " source's clock. If its times are numbers, also set its epoch-is-local: true.")
            .formatted(
                Durations.format(gap),
                offset > 0 ? "after" : "before",
                config.orders().mapping().timeZone(),
                config.payments().mapping().timeZone()));
  }
}
