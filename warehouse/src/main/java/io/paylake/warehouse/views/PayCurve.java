package io.paylake.warehouse.views;

import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Durations;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the template of the view {@code pay_curve}, which repeats its sums for each span. */
final class PayCurve {
  private static final List<Long> SPANS =
      List.of(
          Times.MINUTE,
          5 * Times.MINUTE,
          10 * Times.MINUTE,
          30 * Times.MINUTE,
          Times.HOUR,
          Times.DAY);

  private static final String TEMPLATE =
      """
      WITH received AS (
        SELECT o.order_id, o.order_time,
          %s
        FROM orders o JOIN payments p ON p.order_id = o.order_id
        WHERE {plus p.pay_time {skew}} >= o.order_time AND coalesce(p.currency = o.currency, true)
          AND NOT EXISTS (SELECT 1 FROM orders n WHERE n.order_id = o.order_id
            AND n.order_time > o.order_time AND n.order_time <= {plus p.pay_time {skew}})
        GROUP BY o.order_id, o.order_time),
      daily AS (
        SELECT o.order_date, count(*) AS placed, max(o.order_time) AS last_placed,
          %s
        FROM orders o LEFT JOIN received r ON r.order_id = o.order_id AND r.order_time = o.order_time
        GROUP BY o.order_date),
      frontier AS (SELECT max({plus "hour" 3600000}) AS open_from FROM seals)
      SELECT order_date, placed AS orders,
        %s
      FROM daily CROSS JOIN frontier
      ORDER BY 1""";

  private PayCurve() {}

  static String template(Rules rules) {
    boolean any = rules.paidWhen() == Rules.PaidWhen.ANY_PAYMENT;
    return TEMPLATE.formatted(
        eachSpan(
            (any ? "count(*)" : "sum(p.amount)")
                + " FILTER (WHERE p.pay_time <= {plus o.order_time %1$s}) AS in_%1$s"),
        eachSpan(
            "count(*) FILTER (WHERE "
                + (any ? "r.in_%1$s > 0" : "coalesce(r.in_%1$s, 0) >= o.amount")
                + ") AS paid_%1$s"),
        eachSpan(
            "CASE WHEN %1$s <= {window} OR {plus last_placed %1$s} < open_from THEN"
                + " CAST(round(CAST(paid_%1$s AS DOUBLE) * 10000 / placed) / 10000 AS DECIMAL(5, 4)) END AS within_%2$s"));
  }

  private static String eachSpan(String column) {
    return SPANS.stream()
        .map(millis -> column.formatted(millis, Durations.format(millis)))
        .collect(Collectors.joining(",\n    "));
  }
}
