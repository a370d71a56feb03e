package io.paylake.formats.mapping;

import io.paylake.common.Times;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;

/**
 * Turns what a zone's clocks showed into an instant. Around a change of the clocks, the offset from
 * before it applies: a repeated hour is its first pass, and a skipped 02:30 is 03:30.
 */
final class LocalClock {
  private final ZoneRules rules;
  private long minute = Times.NONE;
  private long offsetMillis;

  LocalClock(ZoneId zone) {
    rules = zone.getRules();
  }

  /** Takes the milliseconds since 1970 on the zone's clocks. */
  long toInstant(long localMillis) {
    if (Times.minuteOf(localMillis) != minute) {
      minute = Times.minuteOf(localMillis);
      LocalDateTime local = LocalDateTime.ofEpochSecond(minute / 1000, 0, ZoneOffset.UTC);
      offsetMillis = 1000L * rules.getOffset(local).getTotalSeconds();
    }
    return localMillis - offsetMillis;
  }
}
