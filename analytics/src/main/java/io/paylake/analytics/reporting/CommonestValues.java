package io.paylake.analytics.reporting;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The values of a dimension that have most records in a table of metrics, largest first.
 *
 * @param values for each value, a row for each of its currencies
 * @param others the number of further values
 */
record CommonestValues(List<List<ResultRow>> values, long others) {

  /**
   * Takes columns that give {@code currency} and sums, with the number of records as {@code
   * placed}.
   */
  static CommonestValues read(
      Database database, String table, String columns, String dimension, int most) {
    List<ResultRow> rows =
        database.rows(
            """
            WITH parts AS (SELECT %s AS _value, %s FROM %s GROUP BY ALL),
            ranked AS (
              SELECT _value, row_number() OVER (ORDER BY sum(placed) DESC, _value) AS place,
                count(*) OVER () AS places
              FROM parts GROUP BY _value)
            SELECT parts.*, place, places
            FROM parts JOIN ranked ON parts._value IS NOT DISTINCT FROM ranked._value
            WHERE place <= ? ORDER BY place, placed DESC, currency"""
                .formatted(DUCKDB.name(dimension), columns, table),
            most);
    var byPlace =
        rows.stream().collect(groupingBy(row -> row.number("place"), LinkedHashMap::new, toList()));
    long places = rows.isEmpty() ? 0 : rows.get(0).number("places");
    return new CommonestValues(List.copyOf(byPlace.values()), places - byPlace.size());
  }

  <G> List<G> map(BiFunction<@Nullable String, List<ResultRow>, G> group) {
    return values.stream().map(own -> group.apply((String) own.get(0).get("_value"), own)).toList();
  }
}
