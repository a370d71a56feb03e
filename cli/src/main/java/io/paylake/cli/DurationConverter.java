package io.paylake.cli;

import io.paylake.common.config.Durations;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's duration as the configuration spells it. */
final class DurationConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    return Duration.ofMillis(
        Durations.parseMillis(text)
            .orElseThrow(
                () -> new TypeConversionException("\"" + text + "\" is not " + Durations.HINT)));
  }
}
