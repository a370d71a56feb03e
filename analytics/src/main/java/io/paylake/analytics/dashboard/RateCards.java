package io.paylake.analytics.dashboard;

import static io.paylake.analytics.dashboard.Card.share;
import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import io.paylake.common.Input;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cards that the orders' pay rate and the attempts' success rate both have.
 *
 * @param minutes gives the sums by minute and dimensions
 * @param all what is counted, as a column's name and as SQL over those sums; so is {@code good}
 */
record RateCards(
    Input input, Function<RecordSubqueries, Subquery> minutes, Count all, Count good, String rate) {
  static final RateCards PAY_RATE =
      new RateCards(
          Input.ORDERS,
          RecordSubqueries::orderMinutes,
          new Count("orders", "sum(orders)"),
          new Count("paid_orders", "sum(paid_orders)"),
          "pay_rate");
  static final RateCards SUCCESS_RATE =
      new RateCards(
          Input.PAYMENTS,
          RecordSubqueries::attemptMinutes,
          new Count("attempts", "sum(succeeded + failed)"),
          new Count("succeeded", "sum(succeeded)"),
          "success_rate");

  record Count(String name, String sql) {}

  /**
   * A value's effect is its part of the change in the overall rate, so those of one dimension add
   * up to that change. It covers both a change of the value's own rate, and of its share of all.
   * With nothing to compare with, it is how far the value pulls the rate from the overall one.
   */
  private static final String EFFECTS =
      """
      FROM (
        SELECT *, (good - base * total) / nullif(all_total, 0)
          - coalesce((good_before - base * total_before) / nullif(all_total_before, 0), 0) AS part
        FROM (
          SELECT *, sum(total) OVER same AS all_total, sum(total_before) OVER same AS all_total_before,
            sum(good) OVER same / nullif(all_total, 0) AS overall,
            sum(good_before) OVER same / nullif(all_total_before, 0) AS overall_before,
            coalesce(overall_before, overall) AS base, count(*) OVER same AS alternatives
          FROM (
            SELECT dimension, value, sum(if(earlier, 0, n)) AS total, sum(if(earlier, 0, k)) AS good,
              sum(if(earlier, n, 0)) AS total_before, sum(if(earlier, k, 0)) AS good_before
            FROM (
      %s      ) GROUP BY ALL)
          WINDOW same AS (PARTITION BY dimension)))
      WHERE alternatives > 1 OR dimension = ''""";

  /** A large value has a large part in any change, so only what exceeds its share ranks it. */
  private static final String BEYOND_ITS_SIZE =
      "(part - coalesce((overall - overall_before) * total / all_total, 0))"
          + " * if(overall > overall_before, -1, 1)";

  /** Gives a row for each step, and first one without a step for the whole period. */
  Card overTime(Scope scope) {
    return overTime(scope, figures());
  }

  Card overTime(Scope scope, List<String> figures) {
    return Card.of(
        List.of(subquery(scope)),
        List.of(scope.stepOfMinute() + " AS step"),
        figures,
        from(scope) + "\nGROUP BY ROLLUP (step)",
        "step NULLS FIRST");
  }

  Card by(Scope scope, Dimension dimension) {
    return Card.of(
        List.of(subquery(scope)),
        List.of(dimension.alias() + " AS value"),
        figures(),
        from(scope) + "\nGROUP BY value",
        all.name + " DESC, value");
  }

  /**
   * Gives first a row without a dimension for all, and then the values that explain most of its
   * change.
   */
  Card drivers(Scope scope, Scope earlier) {
    String values =
        Stream.of(scope, earlier)
            .flatMap(
                each ->
                    Stream.concat(
                            Stream.of("'' AS dimension, NULL::VARCHAR AS value"),
                            scope.dimensions(input).stream()
                                .map(by -> DUCKDB.text(by.key()) + ", " + by.alias()))
                        .map(
                            group ->
                                "SELECT %s, %s AS earlier, %s AS n, %s AS k\n%s GROUP BY ALL"
                                    .formatted(
                                        group, each.earlier(), all.sql, good.sql, from(each))))
            .collect(joining("\nUNION ALL "));
    return Card.of(
        List.of(subquery(scope), subquery(earlier)),
        List.of("dimension", "value"),
        List.of(
            "total AS " + all.name,
            "total_before AS " + all.name + "_before",
            share("good", "total") + " AS " + rate,
            share("good_before", "total_before") + " AS " + rate + "_before",
            "round(part, 6) AS effect"),
        EFFECTS.formatted(values.indent(8)),
        "dimension <> '', " + BEYOND_ITS_SIZE + ", dimension, value");
  }

  private List<String> figures() {
    return List.of(
        all.sql + " AS " + all.name,
        good.sql + " AS " + good.name,
        share(good.sql, all.sql) + " AS " + rate);
  }

  Subquery subquery(Scope scope) {
    return minutes.apply(new RecordSubqueries(scope));
  }

  String from(Scope scope) {
    return "FROM %s WHERE %s"
        .formatted(subquery(scope).name(), scope.where(input, Dimension::alias));
  }
}
