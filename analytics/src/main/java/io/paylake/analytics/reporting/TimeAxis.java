package io.paylake.analytics.reporting;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/** Event time from one instant up to another, cut into steps. All three are in milliseconds. */
record TimeAxis(long from, long to, long step) {
  private static final int MOST_STEPS = 200;

  /** Returns the minutes from the first stored order to the last, by the files' statistics. */
  static Optional<TimeSpan> stored(Database database) {
    TypedTable<?> metrics = database.pinned().table(TableName.ORDER_METRICS);
    List<DataFile> files =
        database.pinned().files(TableName.ORDER_METRICS, Expressions.alwaysTrue());
    return files.stream()
        .map(file -> new TimeSpan(metrics.firstTime(file), metrics.lastTime(file) + Times.MINUTE))
        .reduce((a, b) -> new TimeSpan(Math.min(a.from(), b.from()), Math.max(a.to(), b.to())));
  }

  /** Covers a span with few enough steps for a chart, the first at a round local time. */
  static TimeAxis over(TimeSpan span, ZoneId zone) {
    long length = span.to() - span.from();
    long step =
        LongStream.of(1, 2, 5, 10, 15, 30, 60, 180, 360, 720)
            .map(minutes -> minutes * Times.MINUTE)
            .filter(each -> length <= each * MOST_STEPS)
            .findFirst()
            .orElse((length / MOST_STEPS / Times.DAY + 1) * Times.DAY);
    long offset =
        zone.getRules().getOffset(Instant.ofEpochMilli(span.from())).getTotalSeconds() * 1000L;
    long from = span.from() - Math.floorMod(span.from() + offset, Math.min(step, Times.DAY));
    return new TimeAxis(from, span.to(), step);
  }

  TimeSpan span() {
    return new TimeSpan(from, to);
  }

  /** Returns the SQL for the start, in epoch milliseconds, of the step that holds a time. */
  String stepOf(String column) {
    return "%2$s + (epoch_ms(%1$s) - %2$s) // %3$s * %3$s"
        .formatted(DUCKDB.name(column), from, step);
  }
}
