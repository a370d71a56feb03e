package io.paylake.formats.mapping;

import static java.util.Map.entry;

import io.paylake.common.Times;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that names such as PDT stand for. CST, IST and BST name several zones, so they count
 * only as the input's own.
 */
final class ZoneAbbreviations {
  private static final Map<String, Integer> HOURS =
      Map.ofEntries(
          entry("HST", -10),
          entry("AKST", -9),
          entry("AKDT", -8),
          entry("PST", -8),
          entry("PDT", -7),
          entry("MST", -7),
          entry("MDT", -6),
          entry("CDT", -5),
          entry("EST", -5),
          entry("EDT", -4),
          entry("BRT", -3),
          entry("WET", 0),
          entry("WEST", 1),
          entry("CET", 1),
          entry("CEST", 2),
          entry("EET", 2),
          entry("EEST", 3),
          entry("MSK", 3),
          entry("WIB", 7),
          entry("HKT", 8),
          entry("SGT", 8),
          entry("AWST", 8),
          entry("JST", 9),
          entry("KST", 9),
          entry("AEST", 10),
          entry("AEDT", 11),
          entry("NZST", 12),
          entry("NZDT", 13));

  private final ZoneId zone;
  private @Nullable Map<String, Long> offsets;

  ZoneAbbreviations(ZoneId zone) {
    this.zone = zone;
  }

  /** Returns the offset in milliseconds, or {@link Times#NONE}. */
  long offsetOf(String name) {
    if (offsets == null) {
      Map<String, Long> known = new HashMap<>();
      HOURS.forEach((each, hours) -> known.put(each, hours * Times.HOUR));
      TimeZone own = TimeZone.getTimeZone(zone);
      known.put(own.getDisplayName(false, TimeZone.SHORT, Locale.US), (long) own.getRawOffset());
      if (own.observesDaylightTime()) {
        known.put(
            own.getDisplayName(true, TimeZone.SHORT, Locale.US),
            (long) own.getRawOffset() + own.getDSTSavings());
      }
      offsets = known;
    }
    return offsets.getOrDefault(name, Times.NONE);
  }
}
