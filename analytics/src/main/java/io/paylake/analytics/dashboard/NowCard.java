package io.paylake.analytics.dashboard;

import static io.paylake.common.Input.ORDERS;
import static io.paylake.common.Input.PAYMENTS;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.warehouse.TableName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The newest minutes: the rows that are stored, and the records that the join still holds. Open
 * figures know only their own input's dimensions, so each input takes only its own filters.
 */
final class NowCard {
  private static final String STORED =
      """
      SELECT floor_time(order_time, 60000) AS "minute", count(*) AS placed,
        count(*) FILTER (paid_in_time%s) AS paid, 0 AS succeeded, 0 AS failed, 0 AS late
      FROM orders WHERE %s AND %s GROUP BY 1
      UNION ALL SELECT floor_time(pay_time, 60000), 0, 0, count(*) FILTER (NOT failed), count(*) FILTER (failed), 0
      FROM %s
      WHERE %s GROUP BY 1""";
  private static final String OPEN =
      """

      UNION ALL SELECT "minute", orders, paid_orders, 0, 0, 0
      FROM open_order_metrics WHERE %1$s AND %2$s
      UNION ALL SELECT "minute", 0, 0, succeeded, failed, 0
      FROM open_attempt_metrics WHERE %1$s AND %3$s
      UNION ALL SELECT floor_time(event_time, 60000), 0, 0, 0, 0, count(*)
      FROM late_records WHERE origin = 'late' AND applied_by IS NULL AND %4$s GROUP BY 1""";

  private NowCard() {}

  /** A week before, an order counts as paid only if it was by the same time. */
  static Card of(Scope scope) {
    TimeSpan span = scope.span();
    String ofOrders = scope.where(ORDERS, Dimension::column);
    String ofAttempts = scope.where(PAYMENTS, Dimension::column);
    RecordSubqueries.Rows attempts = new RecordSubqueries(scope).attempts(span);
    Map<TableName, Expression> reads = new EnumMap<>(attempts.reads());
    reads.put(TableName.ORDERS, span.filter("order_time"));
    String paidByThen =
        " AND coalesce(%s, true)"
            .formatted(new TimeSpan(Long.MIN_VALUE, span.to()).sql("pay_time"));
    String sql =
        STORED.formatted(
            scope.earlier() ? paidByThen : "",
            span.sql("order_time"),
            ofOrders,
            attempts.from(),
            ofAttempts);
    if (!scope.earlier()) {
      sql += OPEN.formatted(span.sql("minute"), ofOrders, ofAttempts, span.sql("event_time"));
      reads.put(TableName.LATE_RECORDS, span.filter("event_time"));
      // The open figures change with each commit, and so do these files.
      reads.put(
          TableName.PROGRESS,
          Expressions.equal("sequence", PipelineCards.sequenceOf(scope.moment())));
    }
    var minutes = new Subquery(scope.name("newest"), sql, reads);
    return Card.of(
        List.of(minutes),
        List.of(scope.stepOfMinute() + " AS step"),
        List.of(
            "sum(placed) AS orders",
            "sum(paid) AS paid_orders",
            Card.share("sum(paid)", "sum(placed)") + " AS paid_so_far",
            "sum(succeeded + failed) AS attempts",
            "sum(succeeded) AS succeeded",
            Card.share("sum(succeeded)", "sum(succeeded + failed)") + " AS success_rate",
            "sum(late) AS late_records_left_out"),
        "FROM %s GROUP BY ROLLUP (step)".formatted(minutes.name()),
        "step NULLS FIRST");
  }
}
