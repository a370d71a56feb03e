package io.paylake.analytics.dashboard;

import static io.paylake.warehouse.TableName.CORRECTIONS;
import static io.paylake.warehouse.TableName.LATE_RECORDS;
import static io.paylake.warehouse.TableName.ORDER_METRICS;
import static io.paylake.warehouse.TableName.PROGRESS;
import static io.paylake.warehouse.TableName.REJECTS;
import static io.paylake.warehouse.TableName.SEALS;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.warehouse.table.ProgressRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;

/** The cards about the pipeline's own work. No filter applies to them. */
final class PipelineCards {
  /** An hour's worth at the default interval. Each commit is a file until it is compacted. */
  private static final int RECENT_COMMITS = 120;

  private static final String PERCENTILE =
      """
      (SELECT min(bound) FROM (
          SELECT bound, sum(n) OVER (ORDER BY bound) AS below, sum(n) OVER () AS total
          FROM (SELECT unnest(map_keys(%1$s)) AS bound, unnest(map_values(%1$s)) AS n
            FROM recent WHERE stream = newest.stream))
        WHERE 100 * below >= %2$s * total) AS %1$s_p%2$s_ms""";

  private PipelineCards() {}

  static long sequenceOf(Moment moment) {
    ProgressRow last = moment.lastCommit();
    return last == null ? 0 : last.sequence();
  }

  /** Gives the runs of hours that have one state. */
  static Card hours(Scope scope) {
    TimeSpan span = wholeHours(scope);
    var states =
        new Subquery(
            "states",
            """
            SELECT "hour", state, estimated, if(state = 'suspect', silent, NULL) AS silent, pending_late_records,
              epoch_ms("hour") // 3600000 - row_number() OVER (
                PARTITION BY state, estimated, if(state = 'suspect', silent, NULL) ORDER BY "hour") AS run
            FROM hours WHERE %s"""
                .formatted(span.sql("hour")),
            Map.of(
                SEALS,
                alwaysTrue(),
                CORRECTIONS,
                alwaysTrue(),
                LATE_RECORDS,
                Expressions.isNull("applied_by"),
                ORDER_METRICS,
                span.filter("minute")));
    return Card.of(
        List.of(states),
        List.of("min(\"hour\") AS since"),
        List.of(
            "make_timestamptz(epoch_us(max(\"hour\")) + 3600000000) AS until",
            "count(*) AS hours",
            "state",
            "estimated",
            "silent",
            "sum(pending_late_records) AS pending_late_records"),
        "FROM states GROUP BY state, estimated, silent, run",
        "since");
  }

  static Card late(Scope scope) {
    var late =
        new Subquery(
            scope.name("set_aside"),
            """
            SELECT floor_time(event_time, %s) AS "minute", count(*) AS n, count(*) FILTER (applied_by IS NULL) AS waiting
            FROM late_records WHERE origin = 'late' AND %s GROUP BY 1"""
                .formatted(scope.step().grainMillis(), scope.span().sql("event_time")),
            Map.of(
                LATE_RECORDS,
                Expressions.and(
                    Expressions.equal("origin", "late"), scope.span().filter("event_time"))));
    return Card.of(
        List.of(late),
        List.of(scope.stepOfMinute() + " AS step"),
        List.of("coalesce(sum(n), 0) AS late_records", "coalesce(sum(waiting), 0) AS pending"),
        "FROM %s GROUP BY ROLLUP (step)".formatted(late.name()),
        "step NULLS FIRST");
  }

  static Card rejects() {
    var reasons =
        new Subquery(
            "reasons",
            """
            SELECT stream, reason, field, count(*) AS records, max(written_at) AS newest, arg_max(detail, (written_at, detail)) AS example
            FROM rejects WHERE retried_by IS NULL AND reason <> 'deleted' GROUP BY ALL""",
            Map.of(REJECTS, Expressions.isNull("retried_by")));
    return Card.of(
        List.of(reasons),
        List.of("stream", "reason", "field"),
        List.of("records", "newest", "example"),
        "FROM reasons",
        "records DESC, stream, reason, field");
  }

  static Card changes(Scope scope) {
    TimeSpan span = wholeHours(scope);
    var changed =
        new Subquery(
            "changed",
            """
            SELECT *, orders_late + orders_queued + payments_late + payments_queued AS applied
            FROM corrections
            WHERE %s AND applied + verdicts_changed + orders_evicted + payments_evicted > 0"""
                .formatted(span.sql("hour")),
            Map.of(CORRECTIONS, span.filter("hour")));
    return Card.of(
        List.of(changed),
        List.of("run_id", "hour"),
        List.of(
            "written_at",
            "applied",
            "verdicts_changed",
            Card.share("paid_before", "orders_before") + " AS pay_rate_before",
            Card.share("paid_after", "orders_after") + " AS pay_rate_after"),
        "FROM changed",
        "written_at DESC, hour DESC");
  }

  static Card inputs(Scope scope) {
    long before = sequenceOf(scope.moment()) - RECENT_COMMITS;
    var recent =
        new Subquery(
            "recent",
            "FROM progress WHERE sequence > " + before,
            Map.of(PROGRESS, Expressions.greaterThan("sequence", before)));
    List<String> figures =
        new ArrayList<>(
            List.of(
                "committed_at",
                "watermark",
                "rows_read",
                "stored",
                "open",
                "late",
                "duplicates",
                "superseded",
                "deferred",
                "deletes",
                "filtered",
                "rejected"));
    for (String histogram : List.of("arrival_delay", "disorder")) {
      Stream.of(50, 95, 99).forEach(rank -> figures.add(PERCENTILE.formatted(histogram, rank)));
    }
    return Card.of(
        List.of(recent),
        List.of("stream"),
        figures,
        "FROM (SELECT DISTINCT ON (stream) * FROM recent ORDER BY stream, sequence DESC) newest",
        "stream");
  }

  private static TimeSpan wholeHours(Scope scope) {
    return new TimeSpan(
        Times.hourOf(scope.span().from()), Times.hourOf(scope.span().to() - 1) + Times.HOUR);
  }
}
