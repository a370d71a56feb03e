package io.paylake.cli.inspect;

import io.paylake.ingest.decode.SourceRows;
import io.paylake.ingest.decode.mapping.Shapes;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A field of a sample, and what its values look like.
 *
 * @param values the distinct ones, in the order of first sight, without placeholders
 * @param filled how many rows have a value
 */
record Column(String name, List<String> values, int filled, boolean isTime, boolean isAmount) {

  static List<Column> of(SourceRows source) {
    Shapes shapes = new Shapes();
    return source.fields().stream()
        .map(name -> of(name, source, shapes))
        .filter(column -> column.filled > 0)
        .toList();
  }

  private static Column of(String name, SourceRows source, Shapes shapes) {
    List<String> present =
        source.rows().stream()
            .map(row -> row.get(name))
            .filter(Objects::nonNull)
            .filter(value -> !shapes.isPlaceholder(value))
            .toList();
    List<String> values = present.stream().distinct().toList();
    return new Column(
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
    String words =
        name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[\\s.-]+", "_").toLowerCase(Locale.ROOT);
    return Pattern.compile(pattern).matcher(words).find();
  }

  /** Returns whether few values are repeated over many rows, as a status or a region's are. */
  boolean isCategory(int mostValues) {
    return !isTime && values.size() <= mostValues && values.size() < filled;
  }

  String example() {
    String value = SampleReport.printable(values.get(0));
    return value.length() > 40
        ? value.substring(0, value.offsetByCodePoints(0, 20)) + "..."
        : value;
  }
}
