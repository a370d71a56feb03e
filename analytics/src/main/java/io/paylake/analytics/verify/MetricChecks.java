package io.paylake.analytics.verify;

import static io.paylake.warehouse.views.Dialect.DUCKDB;
import static java.util.stream.Collectors.joining;

import io.paylake.analytics.query.Database;
import io.paylake.common.Input;
import io.paylake.common.Outcome;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two tables of metrics add up their records, in some sealed time. */
record MetricChecks(Database database, long from, long to) {
  /** A row from before outcomes were kept has no counts of them. */
  private static final String ORDERS =
      """
      WITH placed AS (
        SELECT {minute: floor_time(order_time, 60000), currency: currency, dimensions: {dimensions}}
          AS key, order_date, paid_in_time, amount, paid_amount, user_id, outcome,
          pay_time_estimated OR (version_cancelled AND NOT paid_in_time AND outcome IS DISTINCT FROM 'cancelled') AS uncertain,
          CASE WHEN paid_in_time THEN least({buckets} - 1,
            greatest(0, coalesce(epoch_ms(pay_time) - epoch_ms(order_time), 0))
            * {buckets} // {window}) END AS bucket
        FROM orders WHERE epoch_ms(order_time) >= {from} AND epoch_ms(order_time) < {to}),
      stored AS (
        SELECT {minute: minute, currency: currency, dimensions: {dimensions}} AS key, order_date,
          orders, paid_orders, unpaid_orders, amount, paid_amount, paying_users,
          coalesce(estimated_orders, 0), time_to_pay_histogram,
          CASE WHEN not_attempted_orders IS NOT NULL THEN [{stored_outcomes}] END AS outcomes
        FROM order_metrics WHERE epoch_ms(minute) >= {from} AND epoch_ms(minute) < {to}),
      sums AS (
        SELECT key, order_date, count(*) AS orders, count(bucket) AS paid_orders,
          count(*) - count(bucket) AS unpaid_orders, coalesce(sum(amount), 0) AS amount,
          sum(paid_amount) AS paid_amount,
          count(DISTINCT user_id) FILTER (paid_in_time) AS paying_users,
          count(*) FILTER (uncertain) AS estimated_orders,
          [{histogram}] AS time_to_pay_histogram, [{outcomes}] AS outcomes
        FROM placed GROUP BY key, order_date),
      expected AS (
        SELECT * REPLACE (CASE WHEN NOT EXISTS (FROM stored WHERE stored.outcomes IS NULL
          AND stored.key IS NOT DISTINCT FROM sums.key) THEN outcomes END AS outcomes) FROM sums)
      """;

  private static final String ATTEMPTS =
      """
      WITH attempts AS (
        SELECT pay_time, currency, {dimensions} AS dimensions, amount, false AS has_failed FROM payments
        UNION ALL SELECT pay_time, currency, {dimensions}, amount, true FROM failed_payments),
      expected AS (
        SELECT {minute: floor_time(pay_time, 60000), currency: currency, dimensions: dimensions} AS key,
          CAST(floor_time(pay_time, 60000) AS DATE) AS pay_date,
          count(*) FILTER (NOT has_failed) AS succeeded, count(*) FILTER (has_failed) AS failed,
          coalesce(sum(amount) FILTER (NOT has_failed), 0) AS succeeded_amount,
          coalesce(sum(amount) FILTER (has_failed), 0) AS failed_amount
        FROM attempts WHERE epoch_ms(pay_time) >= {from} AND epoch_ms(pay_time) < {to} GROUP BY 1, 2),
      stored AS (
        SELECT {minute: minute, currency: currency, dimensions: {dimensions}} AS key, pay_date,
          succeeded, failed, succeeded_amount, failed_amount
        FROM attempt_metrics WHERE epoch_ms(minute) >= {from} AND epoch_ms(minute) < {to})
      """;

  private static final String DIFFERENCES =
      """
      SELECT key.minute, key.currency, key.dimensions, * EXCLUDE (key) FROM (
        SELECT 'expected' AS "row", * FROM (FROM expected EXCEPT ALL FROM stored) UNION ALL
        SELECT 'stored', * FROM (FROM stored EXCEPT ALL FROM expected))""";

  List<Finding> run() {
    String counted =
        database
            .pinned()
            .table(TableName.ATTEMPT_METRICS)
            .property(Warehouse.ATTEMPTS_COUNTED_FROM);
    long attemptsFrom = counted == null ? to : Math.max(from, Long.parseLong(counted));
    return List.of(
        Finding.of(
            "sealed metrics add up the orders",
            database,
            fill(ordersTemplate(), Input.ORDERS, from)),
        Finding.of(
            "sealed metrics add up the attempts",
            database,
            fill(ATTEMPTS, Input.PAYMENTS, attemptsFrom)));
  }

  private String ordersTemplate() {
    return ORDERS
        .replace("{buckets}", Integer.toString(MinuteMetrics.BUCKETS))
        .replace("{window}", Long.toString(database.settings().rules().windowMillis()))
        .replace(
            "{histogram}",
            IntStream.range(0, MinuteMetrics.BUCKETS)
                .mapToObj(bucket -> "count(*) FILTER (bucket = " + bucket + ")")
                .collect(joining(", ")))
        .replace(
            "{stored_outcomes}",
            Stream.of(Outcome.values()).map(Outcome::countColumn).collect(joining(", ")))
        .replace(
            "{outcomes}",
            Stream.of(Outcome.values())
                .map(outcome -> "count(*) FILTER (outcome = '" + outcome.label() + "')")
                .collect(joining(", ")));
  }

  private String fill(String template, Input input, long start) {
    String dimensions =
        database.settings().dimensions(input).stream()
            .map(DUCKDB::name)
            .collect(joining(", ", "CAST([", "] AS VARCHAR[])"));
    return template
            .replace("{from}", start + "::BIGINT")
            .replace("{to}", to + "::BIGINT")
            .replace("{dimensions}", dimensions)
        + DIFFERENCES;
  }
}
