package io.paylake.analytics.dashboard;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import io.paylake.common.config.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statement that gives a card's figures. Its {@code select} reads nothing but its subqueries.
 *
 * @param keys the columns that tell one row from another
 * @param figures the other columns
 */
record Card(
    List<Subquery> subqueries,
    List<String> keys,
    List<String> figures,
    String select,
    String order) {
  private static final String WEEK_BEFORE = "_week_before";

  /** Takes each column as a name, or as an expression that ends with {@code AS name}. */
  static Card of(
      List<Subquery> subqueries,
      List<String> keys,
      List<String> figures,
      String from,
      String order) {
    String columns = Stream.concat(keys.stream(), figures.stream()).collect(joining(",\n  "));
    return new Card(
        subqueries, namesOf(keys), namesOf(figures), "SELECT " + columns + "\n" + from, order);
  }

  private static List<String> namesOf(List<String> columns) {
    return columns.stream().map(column -> column.replaceFirst("(?s).* AS ", "")).toList();
  }

  /** Returns a share from 0 to 1, which is null of nothing. */
  static String share(String part, String whole) {
    return "round(%s / nullif(%s, 0), 6)".formatted(part, whole);
  }

  /** Sets the figures of the same card a week before beside these, row by row. */
  Card beside(Card earlier) {
    List<String> columns = new ArrayList<>();
    for (String figure : figures) {
      columns.add("own.%1$s AS %1$s".formatted(figure));
      columns.add("earlier.%1$s AS %1$s%2$s".formatted(figure, WEEK_BEFORE));
    }
    String sameRow =
        keys.stream()
            .map("own.%1$s IS NOT DISTINCT FROM earlier.%1$s"::formatted)
            .collect(joining(" AND "));
    return of(
        Stream.concat(subqueries.stream(), earlier.subqueries.stream()).toList(),
        keys.stream().map("coalesce(own.%1$s, earlier.%1$s) AS %1$s"::formatted).toList(),
        columns,
        "FROM (\n%s) own\n%s (\n%s) earlier %s"
            .formatted(
                select.indent(2),
                keys.isEmpty() ? "CROSS JOIN" : "FULL JOIN",
                earlier.select.indent(2),
                keys.isEmpty() ? "" : "ON " + sameRow),
        order);
  }

  /** Keeps the rows that meet a condition on the columns. */
  Card keeping(String condition) {
    return new Card(
        subqueries, keys, figures, "FROM (\n" + select.indent(2) + ") WHERE " + condition, order);
  }

  /** Takes a column's name, with a minus in front for descending order. */
  Card sortedBy(@Nullable String sort) {
    if (sort == null) {
      return this;
    }
    String column = sort.replaceFirst("^-", "");
    if (!keys.contains(column) && !figures.contains(column)) {
      throw new ConfigException("This table has no column \"" + column + "\" to sort by.");
    }
    String first = DUCKDB.name(column) + (sort.startsWith("-") ? " DESC, " : ", ");
    return new Card(subqueries, keys, figures, select, first + order);
  }

  /** Returns the statement as {@code paylake query} takes it. */
  String sql() {
    return sql(Subquery::sql);
  }

  /** Returns it with other SQL for each subquery. */
  String sql(Function<Subquery, String> sqlOf) {
    return subqueries.stream()
            .map(each -> each.name() + " AS (\n" + sqlOf.apply(each).indent(2) + ")")
            .collect(joining(",\n", "WITH ", "\n"))
        + select
        + "\nORDER BY "
        + order;
  }
}
