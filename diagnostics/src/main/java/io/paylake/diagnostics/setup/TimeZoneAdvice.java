package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Notices times that are read in the wrong zone: most of them are off by one round offset. */
final class TimeZoneAdvice {
  private static final long STEP = 30 * Times.MINUTE;
  private static final long PROMPT_PAYMENT = 15 * Times.MINUTE;
  private static final long PROMPT_WRITE = 2 * Times.MINUTE;
  private static final long WIDEST_FROM_UTC = 14 * Times.HOUR;

  private TimeZoneAdvice() {}

  /** Says so if most payments would be prompt, but for an offset that two zones could have. */
  static Optional<String> betweenInputs(
      Config config, BlockConfig payments, List<Long> millisToPay) {
    long skew = Math.min(config.rules().skewMillis(), STEP - PROMPT_PAYMENT);
    long offset = commonOffset(millisToPay, skew, PROMPT_PAYMENT);
    return Math.abs(offset) < Times.HOUR || Math.abs(offset) >= Times.DAY
        ? Optional.empty()
        : Optional.of(
            advice(
                "Most sampled payments are about %s their orders",
                offset,
                Stream.concat(config.blocks(Input.ORDERS).stream(), Stream.of(payments)).toList()));
  }

  /** Says so if most records' times are a zone's offset away from when they were written. */
  static Optional<String> againstWriteTimes(BlockConfig block, List<Long> leadsMillis) {
    long offset = commonOffset(leadsMillis, PROMPT_WRITE, PROMPT_WRITE);
    return offset == 0 || Math.abs(offset) > WIDEST_FROM_UTC
        ? Optional.empty()
        : Optional.of(
            advice(
                block.label() + ": the times are %s when their messages were written",
                offset,
                List.of(block)));
  }

  /** Returns the round offset near which most differences lie, or zero if there is none. */
  private static long commonOffset(List<Long> differences, long mostBelow, long mostAbove) {
    if (differences.isEmpty()) {
      return 0;
    }
    long median = differences.stream().sorted().toList().get(differences.size() / 2);
    long offset = Math.floorDiv(median + mostBelow, STEP) * STEP;
    long near =
        differences.stream()
            .filter(each -> each >= offset - mostBelow && each <= offset + mostAbove)
            .count();
    return 2 * near > differences.size() ? offset : 0;
  }

  private static String advice(String finding, long offset, List<BlockConfig> suspects) {
    String zones =
        suspects.stream()
            .map(
                block ->
                    "%s.time-zone (now %s)".formatted(block.label(), block.mapping().timeZone()))
            .collect(Collectors.joining(" or "));
    String numbers =
        suspects.stream()
            .map(block -> block.label() + ".epoch-is-local: true")
            .collect(Collectors.joining(" or "));
    return ("%s, which looks like a time zone. Set %s to the zone of the source's clock. If its times"
            + " are numbers, as Debezium makes of a DATETIME, also set %s.")
        .formatted(
            finding.formatted(
                Durations.format(Math.abs(offset)) + (offset > 0 ? " after" : " before")),
            zones,
            numbers);
  }
}
