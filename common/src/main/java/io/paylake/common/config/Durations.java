package io.paylake.common.config;

import io.paylake.common.Times;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Durations as the configuration and the command line spell them: {@code 200ms}, {@code 10m}. */
public final class Durations {
  public static final String HINT = "a whole number with a unit (ms, s, m, h or d), such as 30s";

  private static final Pattern FORM = Pattern.compile("(\\d{1,9}) ?([a-z]+)");
  private static final List<Map.Entry<String, Long>> UNITS =
      List.of(
          Map.entry("d", Times.DAY),
          Map.entry("h", Times.HOUR),
          Map.entry("m", Times.MINUTE),
          Map.entry("min", Times.MINUTE),
          Map.entry("s", 1000L),
          Map.entry("ms", 1L));

  private Durations() {}

  public static OptionalLong parseMillis(String text) {
    if (text.equals("0")) {
      return OptionalLong.of(0);
    }
    var match = FORM.matcher(text);
    return UNITS.stream()
        .filter(unit -> match.matches() && unit.getKey().equals(match.group(2)))
        .mapToLong(unit -> Long.parseLong(match.group(1)) * unit.getValue())
        .findFirst();
  }

  /** Spells a duration exactly, in the largest unit that can. */
  public static String format(long millis) {
    return UNITS.stream()
        .filter(unit -> millis != 0 && millis % unit.getValue() == 0)
        .map(unit -> millis / unit.getValue() + unit.getKey())
        .findFirst()
        .orElse("0s");
  }
}
