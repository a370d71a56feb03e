package io.paylake.analytics.dashboard;

import static io.paylake.analytics.dashboard.RecordSubqueries.delay;
import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static java.util.stream.Collectors.joining;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TableName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.expressions.Expression;

/**
 * The share of a period's orders that were paid within each span, as in the view {@code pay_curve}.
 * Only the orders that missed the window are joined with their payments.
 */
final class PayCurveCard {
  private static final long[] SPANS = {
    10 * SECOND,
    30 * SECOND,
    MINUTE,
    2 * MINUTE,
    5 * MINUTE,
    10 * MINUTE,
    15 * MINUTE,
    30 * MINUTE,
    HOUR,
    3 * HOUR,
    12 * HOUR,
    DAY
  };

  /**
   * An id that is used again is over the dedupe horizon newer, and owns the payments from then on.
   */
  private static final String PAID_LATER =
      """
      WITH later AS MATERIALIZED (
        SELECT u.order_id, u.order_time, u.amount AS owed, l.pay_time, l.amount, %s AS millis
        FROM payments l JOIN (
      %s  ) u ON u.order_id = l.order_id
        WHERE %s AND %s
          AND coalesce(l.currency = u.currency, true)),
      taken AS (
        SELECT d.order_id, d.order_time, d.pay_time
        FROM orders n JOIN (FROM later WHERE millis > %s) d ON n.order_id = d.order_id
        WHERE n.order_time > d.order_time AND epoch_ms(n.order_time) <= epoch_ms(d.pay_time) + %s)
      SELECT %s AS millis, count(*) AS n FROM (
        SELECT min(millis) AS millis
        FROM (FROM later ANTI JOIN taken USING (order_id, order_time, pay_time)%s)
        GROUP BY order_id, order_time)
      GROUP BY 1""";

  private static final String ONCE_FULLY_PAID =
      "\n    QUALIFY sum(amount) OVER (PARTITION BY order_id, order_time ORDER BY pay_time) >= owed";

  private PayCurveCard() {}

  /** A span is {@code complete} once stored time has passed the period's end by that much. */
  static Card of(Scope scope) {
    long window = scope.rules().windowMillis();
    long[] spans =
        LongStream.concat(LongStream.of(SPANS), LongStream.of(window, 2 * window))
            .distinct()
            .sorted()
            .toArray();
    long longest = spans[spans.length - 1];
    RecordSubqueries.Rows orders = new RecordSubqueries(scope).orders();
    Subquery inWindow =
        orders.select(
            scope.name("paid_in_window"),
            "if(paid_in_time, %s, NULL) AS millis, count(*) AS n"
                .formatted(roundUp("greatest(0, " + delay("o", "o") + ")", window)),
            "\nGROUP BY 1");
    Subquery later = paidLater(scope, orders, longest);
    TimeSpan stored = scope.moment().stored();
    long waited = stored == null ? 0 : stored.to() - Math.min(scope.span().to(), stored.to());
    String placed = "(SELECT sum(n) FROM %s)".formatted(inWindow.name());
    return Card.of(
        List.of(inWindow, later),
        List.of("span / 1000 AS within_seconds"),
        List.of(
            placed + " AS orders",
            "coalesce(sum(n), 0) AS paid_orders",
            Card.share("coalesce(sum(n), 0)", placed) + " AS share",
            "span <= %s AS complete".formatted(Math.max(window, waited))),
        "FROM unnest([%s]) spans(span)\nLEFT JOIN (FROM %s UNION ALL FROM %s) paid ON millis <= span\nGROUP BY span"
            .formatted(
                LongStream.of(spans).mapToObj(Long::toString).collect(joining(", ")),
                inWindow.name(),
                later.name()),
        "within_seconds");
  }

  private static Subquery paidLater(Scope scope, RecordSubqueries.Rows orders, long longest) {
    Rules rules = scope.rules();
    long skew = rules.skewMillis();
    var paid = new TimeSpan(scope.span().from() - skew, scope.span().to() + longest + skew);
    Map<TableName, Expression> reads = new EnumMap<>(orders.reads());
    reads.put(TableName.PAYMENTS, paid.filter("pay_time"));
    reads.put(TableName.ORDERS, paid.filter("order_time"));
    String sql =
        PAID_LATER.formatted(
            delay("l", "u"),
            ("SELECT order_id, order_time, amount, currency\n"
                    + orders.from()
                    + " AND NOT paid_in_time")
                .indent(4),
            paid.sql("pay_time"),
            RecordSubqueries.delayWithin("l", "u", skew, longest),
            rules.horizonMillis() - skew,
            skew,
            roundUp("millis", rules.windowMillis()),
            rules.paidWhen() == Rules.PaidWhen.ANY_PAYMENT ? "" : ONCE_FULLY_PAID);
    return new Subquery(scope.name("paid_later"), sql, reads);
  }

  /** Makes few groups of the delays, without moving one across the end of a span. */
  private static String roundUp(String millis, long window) {
    long unit = window % SECOND == 0 ? SECOND : 1;
    return "(%s + %s) // %s * %3$s".formatted(millis, unit - 1, unit);
  }
}
