package io.paylake.cli;

import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import io.paylake.common.text.TypedTimes;
import java.time.Duration;
import java.time.ZoneId;
import picocli.CommandLine.TypeConversionException;

/** Times and durations as a user types them on the command line. */
final class TimeText {
  static final String HINT = "2026-03-02, 2026-03-02T11:00 or 2026-03-02T11:00Z";

  private TimeText() {}

  /** Reads a duration as the configuration spells it. */
  static Duration duration(String text) {
    return Duration.ofMillis(
        Durations.parseMillis(text)
            .orElseThrow(
                () -> new TypeConversionException("\"" + text + "\" is not " + Durations.HINT)));
  }

  static long parse(String option, String text, ZoneId zone) {
    return TypedTimes.parse(text.replace(' ', 'T'), zone)
        .orElseThrow(
            () ->
                new ConfigException(
                    "%s is \"%s\", but must be a time such as %s.".formatted(option, text, HINT)));
  }
}
