package io.paylake.diagnostics.setup;

import io.paylake.formats.mapping.ValueShapes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A field of a sample, and what its values look like.
 *
 * @param label its name within the object that holds the record, by which its role is guessed
 * @param values the distinct ones, in the order of first sight, without placeholders
 * @param filled how many rows have a value
 */
record SampledColumn(
    String name, String label, List<String> values, int filled, boolean isTime, boolean isAmount) {

  private static final int VALUES_TRIED = 200;
  private static final Pattern ZONE_AT_END =
      Pattern.compile("(?i)(?:UTC|GMT) ?(?:([+-])(1[0-4]|0?\\d)(?::?([0-5]\\d))?)?[)\\]）]?$");

  static SampledColumn of(String name, String label, List<Map<String, String>> rows) {
    var shapes = new ValueShapes();
    List<String> present =
        rows.stream()
            .map(row -> row.get(name))
            .filter(Objects::nonNull)
            .filter(value -> !shapes.isPlaceholder(value))
            .toList();
    List<String> values = present.stream().distinct().toList();
    return new SampledColumn(
        name,
        label,
        values,
        present.size(),
        mostly(values, shapes::isTime),
        mostly(values, shapes::isAmount));
  }

  private static boolean mostly(List<String> values, Predicate<String> test) {
    return 2 * values.stream().limit(VALUES_TRIED).filter(test).count()
        > Math.min(VALUES_TRIED, values.size());
  }

  /** Matches the label with one of {@link Names}. */
  boolean isCalled(String pattern) {
    return Names.matches(label, pattern);
  }

  /** Returns its value in a row, which is empty if it has none. */
  String in(Map<String, String> row) {
    return row.getOrDefault(name, "");
  }

  boolean mostlyMatches(String pattern) {
    return mostly(values, Pattern.compile(pattern).asMatchPredicate());
  }

  /** Returns whether few values are repeated over many rows, as a status or a region's are. */
  boolean isCategory(int mostValues) {
    return !isTime && values.size() <= mostValues && values.size() < filled;
  }

  /**
   * Returns the zone that ends the name, as in "Created (UTC)" or "Paid (GMT+8)". One at the start
   * is not taken: Alipay's gmt_payment is in China's time.
   */
  Optional<String> zoneInName() {
    Matcher zone = ZONE_AT_END.matcher(label);
    if (!zone.find()) {
      return Optional.empty();
    }
    if (zone.group(1) == null) {
      return Optional.of("UTC");
    }
    String hours = zone.group(2).length() == 1 ? "0" + zone.group(2) : zone.group(2);
    return Optional.of(
        zone.group(1) + hours + ":" + Objects.requireNonNullElse(zone.group(3), "00"));
  }

  String example() {
    String value = SampleReport.printable(values.get(0));
    return value.length() > 40
        ? value.substring(0, value.offsetByCodePoints(0, 20)) + "..."
        : value;
  }
}
