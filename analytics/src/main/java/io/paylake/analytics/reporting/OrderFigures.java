package io.paylake.analytics.reporting;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code order_metrics} tells of a span of time.
 *
 * @param steps by the start of each step that has orders
 * @param timeToPay paid orders, in equal parts of the window; empty if there are no orders
 * @param hours the state of each hour that has one, by its start
 * @param estimated the starts of the hours that are flagged so
 */
record OrderFigures(
    OrderTotals totals,
    Map<Long, OrderTotals> steps,
    List<Long> timeToPay,
    Map<Long, String> hours,
    Set<Long> estimated,
    @Nullable Breakdown breakdown) {

  /**
   * The values of a dimension that have most orders, largest first.
   *
   * @param others the number of further values
   */
  record Breakdown(String dimension, List<Group> groups, long others) {}

  /** The orders that have one value of a dimension, or none. */
  record Group(@Nullable String value, OrderTotals totals) {}

  static OrderFigures read(
      Database database, TimeAxis axis, @Nullable String dimension, int mostGroups) {
    database.limitTo(axis.span());
    // The table has a small file for each commit, so it is read only once.
    database.execute("CREATE OR REPLACE TEMP TABLE minutes AS FROM order_metrics");
    String sums = "SELECT %s FROM minutes GROUP BY ALL ORDER BY %s";
    List<ResultRow> totals =
        database.rows(sums.formatted(OrderTotals.COLUMNS, "placed DESC, currency"));
    List<ResultRow> steps =
        database.rows(
            sums.formatted(axis.stepOf("minute") + " AS step, " + OrderTotals.COLUMNS, "1"));
    String within = new TimeSpan(Times.hourOf(axis.from()), axis.to()).sql("hour");
    Map<Long, String> states = new LinkedHashMap<>();
    Set<Long> estimated = new TreeSet<>();
    for (ResultRow row :
        database.rows("SELECT hour, state, estimated FROM hours WHERE " + within + " ORDER BY 1")) {
      states.put(row.time("hour"), row.text("state"));
      if (row.flag("estimated")) {
        estimated.add(row.time("hour"));
      }
    }
    return new OrderFigures(
        OrderTotals.of(totals),
        gather(steps, row -> row.number("step")),
        timeToPay(database),
        states,
        estimated,
        dimension == null ? null : breakdown(database, dimension, mostGroups));
  }

  private static <K> Map<K, OrderTotals> gather(List<ResultRow> rows, Function<ResultRow, K> key) {
    return rows.stream()
        .collect(groupingBy(key, LinkedHashMap::new, collectingAndThen(toList(), OrderTotals::of)));
  }

  private static List<Long> timeToPay(Database database) {
    return database
        .rows(
            """
            SELECT sum(n) AS paid FROM (
              SELECT unnest(time_to_pay_histogram) AS n,
                generate_subscripts(time_to_pay_histogram, 1) AS part FROM minutes)
            GROUP BY part ORDER BY part""")
        .stream()
        .map(row -> row.number("paid"))
        .toList();
  }

  private static Breakdown breakdown(Database database, String dimension, int mostGroups) {
    List<String> known = database.settings().orderDimensions();
    if (!known.contains(dimension)) {
      throw new ConfigException(
          "\"%s\" is not a dimension of orders, which has %s.%s"
              .formatted(
                  dimension,
                  known.isEmpty() ? "none: add one to orders.dimensions" : String.join(", ", known),
                  Suggestions.didYouMean(dimension, known)));
    }
    List<ResultRow> rows =
        database.rows(
            """
            WITH parts AS (SELECT %s AS _value, %s FROM minutes GROUP BY ALL),
            ranked AS (
              SELECT _value, row_number() OVER (ORDER BY sum(placed) DESC, _value) AS place,
                count(*) OVER () AS places
              FROM parts GROUP BY _value)
            SELECT parts.*, place, places
            FROM parts JOIN ranked ON parts._value IS NOT DISTINCT FROM ranked._value
            WHERE place <= ? ORDER BY place, placed DESC, currency"""
                .formatted(DUCKDB.name(dimension), OrderTotals.COLUMNS),
            mostGroups);
    List<Group> groups =
        rows.stream()
            .collect(groupingBy(row -> row.number("place"), LinkedHashMap::new, toList()))
            .values()
            .stream()
            .map(own -> new Group((String) own.get(0).get("_value"), OrderTotals.of(own)))
            .toList();
    long values = rows.isEmpty() ? 0 : rows.get(0).number("places");
    return new Breakdown(dimension, groups, values - groups.size());
  }
}
