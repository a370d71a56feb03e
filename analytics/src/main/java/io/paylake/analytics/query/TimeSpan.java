package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.warehouse.TypedTable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.iceberg.expressions.Expression;

/** The times {@code from <= t < to}, in epoch milliseconds. The extremes of a long set no bound. */
public record TimeSpan(long from, long to) {
  public static final TimeSpan ALL = new TimeSpan(Long.MIN_VALUE, Long.MAX_VALUE);

  public static TimeSpan of(LocalDate day, ZoneId zone) {
    return new TimeSpan(
        day.atStartOfDay(zone).toInstant().toEpochMilli(),
        day.plusDays(1).atStartOfDay(zone).toInstant().toEpochMilli());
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
