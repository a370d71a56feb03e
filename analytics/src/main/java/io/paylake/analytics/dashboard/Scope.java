package io.paylake.analytics.dashboard;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The records that a card is about.
 *
 * @param filters the value that each dimension must have, where an empty one means none
 * @param earlier whether it is the span that the page's own is compared with
 */
record Scope(
    Moment moment, TimeSpan span, Step step, Map<Dimension, String> filters, boolean earlier) {

  /** DuckDB's parser ends a statement at a NUL, and indenting one would change a text's lines. */
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

  static Scope of(Request request, Moment moment, Period period) {
    Map<Dimension, String> filters = new LinkedHashMap<>();
    request
        .parameters()
        .forEach(
            (key, value) -> {
              if (key.matches("(?s)(orders|payments)\\..*")) {
                filters.put(dimension(key, moment), value);
              }
            });
    return new Scope(moment, period.span(), period.step(), filters, false);
  }

  static Dimension dimension(String key, Moment moment) {
    List<String> known = moment.dimensions().stream().map(Dimension::key).toList();
    if (!known.contains(key)) {
      throw new ConfigException(
          "\"%s\" is not a dimension. There are %s.%s"
              .formatted(key, String.join(", ", known), Suggestions.didYouMean(key, known)));
    }
    return moment.dimensions().get(known.indexOf(key));
  }

  Scope at(TimeSpan earlierSpan) {
    return new Scope(moment, earlierSpan, step, filters, true);
  }

  Rules rules() {
    return moment.settings().rules();
  }

  List<Dimension> dimensions(Input input) {
    return moment.dimensions().stream().filter(each -> each.input() == input).toList();
  }

  boolean isFiltered(Input input) {
    return filters.keySet().stream().anyMatch(each -> each.input() == input);
  }

  /** Returns the condition on one input's rows, given how to spell a dimension's column. */
  String where(Input input, Function<Dimension, String> column) {
    return !isFiltered(input)
        ? "true"
        : filters.entrySet().stream()
            .filter(filter -> filter.getKey().input() == input)
            .map(filter -> column.apply(filter.getKey()) + equalTo(filter.getValue()))
            .collect(joining(" AND "));
  }

  static String equalTo(String value) {
    return value.isEmpty()
        ? " IS NULL"
        : " = "
            + CONTROL
                .matcher(DUCKDB.text(value))
                .replaceAll(each -> "' || chr(%s) || '".formatted((int) each.group().charAt(0)));
  }

  /** Returns a subquery's name, which differs between the two spans of a comparison. */
  String name(String subquery) {
    return earlier ? subquery + "_before" : subquery;
  }

  /**
   * Returns the step of a subquery's {@code minute}. The week before is moved onto the page's own.
   */
  String stepOfMinute() {
    return step.startOf(earlier ? "(\"minute\" + INTERVAL 7 DAY)" : "\"minute\"");
  }
}
