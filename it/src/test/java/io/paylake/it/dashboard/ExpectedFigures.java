package io.paylake.it.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.it.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * Asks {@code paylake query} for a view's figures. The SQL reads single records, and shares nothing
 * with the cards'. It has the view's orders as {@code o}, and its attempts as {@code a}.
 *
 * @param ofOrders the filter on the orders' dimensions, as SQL; so is {@code ofAttempts}
 */
record ExpectedFigures(
    Pipeline shop, String from, String to, String step, String ofOrders, String ofAttempts) {
  private static final String RECORDS =
      """
      WITH tried AS (
        SELECT *, failure IS NULL AS ok FROM (FROM payments UNION ALL BY NAME FROM failed_payments)),
      o AS (
        SELECT *, order_time AS time, paid_in_time AS ok FROM orders
        WHERE time >= '%1$s' AND time < '%2$s' AND %3$s AND (%5$s OR EXISTS (
          FROM tried WHERE tried.order_id = orders.order_id AND %4$s
            AND tried.pay_time <= order_time + INTERVAL 10 MINUTE))),
      a AS (
        SELECT *, pay_time AS time FROM tried
        WHERE time >= '%1$s' AND time < '%2$s' AND %4$s
          AND order_id IN (SELECT order_id FROM orders WHERE %3$s))
      """;

  static final String RATE = percent("count(*) FILTER (ok)", "count(ok)");

  static String percent(String part, String whole) {
    return "coalesce(round(100 * (%s / nullif(%s, 0))::DECIMAL(18, 6), 1) || '%%', '–')"
        .formatted(part, whole);
  }

  /** Returns the same view for other days. */
  ExpectedFigures between(String otherFrom, String otherTo) {
    return new ExpectedFigures(shop, otherFrom, otherTo, step, ofOrders, ofAttempts);
  }

  /** Returns each row's values, with a space between them. */
  List<String> rows(String select) {
    String sql = RECORDS.formatted(from, to, ofOrders, ofAttempts, ofAttempts.equals("true"));
    try {
      JsonNode rows =
          new ObjectMapper().readTree(shop.ok("query", sql + select, "--format", "json").out());
      return StreamSupport.stream(rows.spliterator(), false)
          .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining(" ")))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns each step's local start, and some figures of the records in it. */
  List<String> steps(String figures, String records) {
    return rows(
        """
        SELECT strftime(start, '%s'), %s
        FROM range(TIMESTAMPTZ '%s', TIMESTAMPTZ '%s', INTERVAL %s) steps(start)
        LEFT JOIN %s ON time >= start AND time < start + INTERVAL %5$s GROUP BY start ORDER BY start"""
            .formatted(
                step.endsWith("DAY") ? "%-d %b %Y" : "%-d %b %H:%M",
                figures,
                from,
                to,
                step,
                records));
  }
}
