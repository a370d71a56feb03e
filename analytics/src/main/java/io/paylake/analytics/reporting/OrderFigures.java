package io.paylake.analytics.reporting;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code order_metrics} tells of a span of time.
 *
 * @param steps by the start of each hour that has orders, counted from the start of the span
 * @param hours the state of each hour that has one, by its start
 * @param estimated the starts of the hours that are flagged so
 */
record OrderFigures(
    OrderTotals totals,
    Map<Long, OrderTotals> steps,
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
      Database database, TimeSpan span, @Nullable String dimension, int mostGroups) {
    database.limitTo(span);
    // The table has a small file for each commit, so it is read only once.
    database.execute("CREATE OR REPLACE TEMP TABLE minutes AS FROM order_metrics");
    String sums = "SELECT %s FROM minutes GROUP BY ALL ORDER BY %s";
    List<ResultRow> totals =
        database.rows(sums.formatted(OrderTotals.COLUMNS, "placed DESC, currency"));
    String step =
        "%1$s + (epoch_ms(minute) - %1$s) // %2$s * %2$s AS step, "
            .formatted(span.from(), Times.HOUR);
    List<ResultRow> steps = database.rows(sums.formatted(step + OrderTotals.COLUMNS, "1"));
    String within = new TimeSpan(Times.hourOf(span.from()), span.to()).sql("hour");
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
        states,
        estimated,
        dimension == null ? null : breakdown(database, dimension, mostGroups));
  }

  private static <K> Map<K, OrderTotals> gather(List<ResultRow> rows, Function<ResultRow, K> key) {
    return rows.stream()
        .collect(groupingBy(key, LinkedHashMap::new, collectingAndThen(toList(), OrderTotals::of)));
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
    var values =
        CommonestValues.read(database, "minutes", OrderTotals.COLUMNS, dimension, mostGroups);
    return new Breakdown(
        dimension,
        values.map((value, rows) -> new Group(value, OrderTotals.of(rows))),
        values.others());
  }

  /**
   * Counts the orders of the last {@link #read} by outcome. An earlier version's rows count only
   * the paid.
   */
  static Map<String, Long> outcomesOfLastRead(Database database) {
    String sums =
        Stream.of(Outcome.values())
            .map(each -> ", sum(%1$s) AS %1$s".formatted(each.countColumn()))
            .collect(joining());
    ResultRow row = database.row("SELECT sum(orders) AS placed" + sums + " FROM minutes");
    Map<String, Long> outcomes = new LinkedHashMap<>();
    Stream.of(Outcome.values())
        .forEach(each -> outcomes.put(each.label(), row.number(each.countColumn())));
    long known = outcomes.values().stream().mapToLong(orders -> orders).sum();
    outcomes.put(DayFigures.UNKNOWN, row.number("placed") - known);
    return outcomes;
  }

  /** A local hour may lie across two of UTC's, which are the ones that have a state. */
  String stateOfHourFrom(long start) {
    return Stream.of(start, start + Times.HOUR - 1)
        .map(Times::hourOf)
        .flatMap(hour -> Stream.of(hours.get(hour), estimated.contains(hour) ? "estimated" : null))
        .filter(Objects::nonNull)
        .distinct()
        .collect(joining(", "));
  }
}
