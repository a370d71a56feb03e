package io.paylake.warehouse.stream;

import io.paylake.common.FlaggedTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Flagged time that awaits its seal, kept with {@code progress} so that a recovery knows of it. */
final class OpenFlags {
  static final String PROPERTY = "paylake.stream.flags";

  private OpenFlags() {}

  static String format(List<FlaggedTime> flags) {
    return flags.stream()
        .map(
            time ->
                time.flag()
                    + " "
                    + time.from()
                    + " "
                    + time.until()
                    + (time.partition() == null ? "" : " " + time.partition()))
        .collect(Collectors.joining("\n"));
  }

  static List<FlaggedTime> in(Map<String, String> properties) {
    return properties.getOrDefault(PROPERTY, "").lines().map(OpenFlags::parse).toList();
  }

  private static FlaggedTime parse(String line) {
    String[] parts = line.split(" ", 4);
    return new FlaggedTime(
        FlaggedTime.Flag.valueOf(parts[0]),
        Long.parseLong(parts[1]),
        Long.parseLong(parts[2]),
        parts.length > 3 ? parts[3] : null);
  }
}
