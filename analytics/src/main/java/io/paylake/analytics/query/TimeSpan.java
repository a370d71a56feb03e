package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** The times {@code from <= t < to}, in epoch milliseconds. The extremes of a long set no bound. */
public record TimeSpan(long from, long to) {
  public static final TimeSpan ALL = new TimeSpan(Long.MIN_VALUE, Long.MAX_VALUE);

  public static TimeSpan of(LocalDate day, ZoneId zone) {
    return new TimeSpan(
        day.atStartOfDay(zone).toInstant().toEpochMilli(),
        day.plusDays(1).atStartOfDay(zone).toInstant().toEpochMilli());
  }

  /** Returns the minutes from the first stored order to the last, by the files' statistics. */
  public static Optional<TimeSpan> ofMetrics(WarehouseSnapshot pinned, TableName table) {
    TypedTable<?> metrics = pinned.table(table);
    return pinned.files(table, Expressions.alwaysTrue()).stream()
        .map(file -> new TimeSpan(metrics.firstTime(file), metrics.lastTime(file) + Times.MINUTE))
        .reduce((a, b) -> new TimeSpan(Math.min(a.from, b.from), Math.max(a.to, b.to)));
  }

  /** Returns the filter by which Iceberg skips files. */
  public Expression filter(String column) {
    return TypedTable.between(column, from, to);
  }

  /** Returns the same condition in SQL. */
  public String sql(String column) {
    return (from == Long.MIN_VALUE ? "true" : DUCKDB.name(column) + " >= " + literal(from))
        + (to == Long.MAX_VALUE ? "" : " AND " + DUCKDB.name(column) + " < " + literal(to));
  }

  private static String literal(long time) {
    return "TIMESTAMPTZ " + DUCKDB.text(Instant.ofEpochMilli(time).toString());
  }
}
