package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.expressions.Expressions;

/**
 * What the stream could not use at once, and what reconcile made of it.
 *
 * @param pending late records that wait for reconcile, of any time
 * @param late records that the stream set aside, by the start of their event time's step
 * @param rejects the commonest reasons among all rejects that no retry has decoded
 * @param changes the newest changes that batch runs made to the span's hours
 */
record LatenessFigures(
    long pending, Map<Long, Long> late, List<Rejected> rejects, List<Change> changes) {
  private static final int MOST_ROWS = 6;

  /** The rejects of one input that have one reason. */
  record Rejected(String input, String reason, long records) {}

  /** One hour before and after one run. */
  record Change(
      String run,
      long hour,
      long applied,
      long verdictsChanged,
      long ordersBefore,
      long paidBefore,
      long ordersAfter,
      long paidAfter) {}

  static LatenessFigures read(Database database, TimeAxis axis) {
    return new LatenessFigures(
        database.pendingRecords(),
        late(database, axis),
        rejects(database),
        changes(database, axis));
  }

  private static Map<Long, Long> late(Database database, TimeAxis axis) {
    var filter =
        Expressions.and(Expressions.equal("origin", "late"), axis.span().filter("event_time"));
    database.define(
        "set_aside",
        TableName.LATE_RECORDS,
        database.pinned().files(TableName.LATE_RECORDS, filter));
    String sql =
        "SELECT %s AS step, count(*) AS n FROM set_aside WHERE origin = 'late' AND %s GROUP BY 1"
            .formatted(axis.stepOf("event_time"), axis.span().sql("event_time"));
    Map<Long, Long> steps = new TreeMap<>();
    for (ResultRow row : database.rows(sql)) {
      steps.put(row.number("step"), row.number("n"));
    }
    return steps;
  }

  private static List<Rejected> rejects(Database database) {
    return database
        .rows(
            """
            SELECT stream, reason, count(*) AS n FROM rejects WHERE retried_by IS NULL AND reason <> 'deleted'
            GROUP BY ALL ORDER BY n DESC, stream, reason LIMIT ?""",
            MOST_ROWS)
        .stream()
        .map(row -> new Rejected(row.text("stream"), row.text("reason"), row.number("n")))
        .toList();
  }

  private static List<Change> changes(Database database, TimeAxis axis) {
    String sql =
        """
        SELECT *, orders_late + orders_queued + payments_late + payments_queued AS applied
        FROM corrections
        WHERE %s AND applied + verdicts_changed + orders_evicted + payments_evicted > 0
        ORDER BY written_at DESC, hour DESC LIMIT ?"""
            .formatted(new TimeSpan(Times.hourOf(axis.from()), axis.to()).sql("hour"));
    return database.rows(sql, MOST_ROWS).stream()
        .map(
            row ->
                new Change(
                    row.text("run_id"),
                    row.time("hour"),
                    row.number("applied"),
                    row.number("verdicts_changed"),
                    row.number("orders_before"),
                    row.number("paid_before"),
                    row.number("orders_after"),
                    row.number("paid_after")))
        .toList();
  }
}
