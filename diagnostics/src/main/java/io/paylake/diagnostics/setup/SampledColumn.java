package io.paylake.diagnostics.setup;

import io.paylake.formats.mapping.ValueShapes;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A field of a sample, and what its values look like.
 *
 * @param values the distinct ones, in the order of first sight, without placeholders
 * @param filled how many rows have a value
 */
record SampledColumn(
    String name, List<String> values, int filled, boolean isTime, boolean isAmount) {

  private static final Pattern ZONE_AT_END =
      Pattern.compile("(?i)(?:UTC|GMT) ?(?:([+-])(1[0-4]|0?\\d)(?::?([0-5]\\d))?)?[)\\]）]?$");

  static List<SampledColumn> of(List<String> fields, List<Map<String, String>> rows) {
    ValueShapes shapes = new ValueShapes();
    return fields.stream()
        .map(name -> of(name, rows, shapes))
        .filter(column -> column.filled > 0)
        .toList();
  }

  private static SampledColumn of(String name, List<Map<String, String>> rows, ValueShapes shapes) {
    List<String> present =
        rows.stream()
            .map(row -> row.get(name))
            .filter(Objects::nonNull)
            .filter(value -> !shapes.isPlaceholder(value))
            .toList();
    List<String> values = present.stream().distinct().toList();
    return new SampledColumn(
        name,
        values,
        present.size(),
        mostly(values, shapes::isTime),
        mostly(values, shapes::isAmount));
  }

  private static boolean mostly(List<String> values, Predicate<String> test) {
    return 2 * values.stream().filter(test).count() > values.size();
  }

  /** Matches the name in lower case with its words joined by underscores: orderId is order_id. */
  boolean isCalled(String pattern) {
    return matches(name, pattern);
  }

  static boolean matches(String name, String pattern) {
    String words =
        name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[\\s.-]+", "_").toLowerCase(Locale.ROOT);
    return Pattern.compile(pattern).matcher(words).find();
  }

  /** Returns how many values this column has in common with another. */
  long overlap(SampledColumn other) {
    Set<String> own = new HashSet<>(values);
    return other.values.stream().filter(own::contains).count();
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
    Matcher zone = ZONE_AT_END.matcher(name);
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
