package io.paylake.analytics.dashboard;

import static io.paylake.common.Input.ORDERS;
import static io.paylake.common.Input.PAYMENTS;
import static java.util.stream.Collectors.joining;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Input;
import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.warehouse.TableName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;

/**
 * Writes the SQL that selects a scope's orders and attempts. The tables of metrics serve unless the
 * other input is filtered, since neither has the other's dimensions.
 */
record RecordSubqueries(Scope scope) {

  /** A FROM clause with its conditions, and the tables that it reads. */
  record Rows(String from, Map<TableName, Expression> reads) {
    Subquery select(String name, String columns, String rest) {
      return new Subquery(name, "SELECT " + columns + "\n" + from + rest, reads);
    }
  }

  /** Sums the orders by minute and dimensions. The orders' own filters are left to the card. */
  Subquery orderMinutes() {
    String name = scope.name("order_minutes");
    if (scope.isFiltered(PAYMENTS)) {
      String outcomes =
          Stream.of(Outcome.values())
              .map(
                  each ->
                      "count(*) FILTER (outcome = '%s') AS %s"
                          .formatted(each.label(), each.countColumn()))
              .collect(joining(",\n  "));
      return withAttempt("true")
          .select(
              name,
              groups("order_time", ORDERS)
                  + "count(*) AS orders,\n  "
                  + outcomes
                  + ",\n  coalesce(sum(amount), 0) AS amount, sum(paid_amount) AS paid_amount",
              "\nGROUP BY ALL");
    }
    Stream<String> columns =
        Stream.of(
                Stream.of("orders"),
                Stream.of(Outcome.values()).map(Outcome::countColumn),
                Stream.of("amount", "paid_amount"))
            .flatMap(each -> each);
    return metrics(TableName.ORDER_METRICS, "")
        .select(name, groups("\"minute\"", ORDERS) + sums(columns), "\nGROUP BY ALL");
  }

  /** Sums the attempts likewise, for the time in which failures were kept. */
  Subquery attemptMinutes() {
    String name = scope.name("attempt_minutes");
    if (scope.isFiltered(ORDERS)) {
      return ofOrder(attempts(scope.span()), "true")
          .select(
              name,
              groups("pay_time", PAYMENTS)
                  + "count(*) FILTER (NOT failed) AS succeeded, count(*) FILTER (failed) AS failed",
              "\nGROUP BY ALL");
    }
    return metrics(TableName.ATTEMPT_METRICS, withFailures("minute"))
        .select(
            name,
            groups("\"minute\"", PAYMENTS) + sums(Stream.of("succeeded", "failed")),
            "\nGROUP BY ALL");
  }

  /** Returns the rows of {@code orders} that pass every filter, as {@code o}. */
  Rows orders() {
    return withAttempt(scope.where(ORDERS, dimension -> "o." + dimension.column()));
  }

  /** Returns the rows of {@code failed_payments} that pass every filter. */
  Rows failures() {
    var table =
        new Rows(
            "failed_payments", Map.of(TableName.FAILED_PAYMENTS, scope.span().filter("pay_time")));
    return ofOrder(table, scope.where(PAYMENTS, dimension -> "p." + dimension.column()));
  }

  /** An order passes a filter of the payments if an attempt in its window does. */
  private Rows withAttempt(String condition) {
    Map<TableName, Expression> reads = new EnumMap<>(TableName.class);
    reads.put(TableName.ORDERS, scope.span().filter("order_time"));
    String join = "";
    if (scope.isFiltered(PAYMENTS)) {
      long skew = scope.rules().skewMillis();
      long window = scope.rules().windowMillis();
      Rows attempts =
          attempts(new TimeSpan(scope.span().from() - skew, scope.span().to() + window));
      reads.putAll(attempts.reads);
      join =
          "\nSEMI JOIN (FROM %s WHERE %s) a\n  ON a.order_id = o.order_id AND %s"
              .formatted(
                  attempts.from,
                  scope.where(PAYMENTS, Dimension::column),
                  delayWithin("a", "o", skew, window));
    }
    return new Rows(
        "FROM orders o%s\nWHERE %s AND %s"
            .formatted(join, scope.span().sql("order_time"), condition),
        reads);
  }

  /** An attempt passes a filter of the orders if its order does, and is at most a day older. */
  private Rows ofOrder(Rows attempts, String condition) {
    Map<TableName, Expression> reads = new EnumMap<>(attempts.reads);
    String join = "";
    if (scope.isFiltered(ORDERS)) {
      long skew = scope.rules().skewMillis();
      long longest = Math.max(Times.DAY, scope.rules().windowMillis());
      var placed = new TimeSpan(scope.span().from() - longest, scope.span().to() + skew);
      reads.put(TableName.ORDERS, placed.filter("order_time"));
      join =
          "\nSEMI JOIN (FROM orders WHERE %s AND %s) o\n  ON o.order_id = p.order_id AND %s"
              .formatted(
                  placed.sql("order_time"),
                  scope.where(ORDERS, Dimension::column),
                  delayWithin("p", "o", skew, longest));
    }
    return new Rows(
        "FROM %s p%s\nWHERE %s AND %s%s"
            .formatted(
                attempts.from,
                join,
                scope.span().sql("pay_time"),
                condition,
                withFailures("pay_time")),
        reads);
  }

  /** Returns the milliseconds from an order to an attempt. */
  static String delay(String attempt, String order) {
    return "epoch_ms(%s.pay_time) - epoch_ms(%s.order_time)".formatted(attempt, order);
  }

  /**
   * Each side of a comparison names one table, or DuckDB would make a semi join by nested loops.
   */
  static String delayWithin(String attempt, String order, long skew, long longest) {
    return "epoch_ms(%1$s.pay_time) BETWEEN epoch_ms(%2$s.order_time) - %3$s AND epoch_ms(%2$s.order_time) + %4$s"
        .formatted(attempt, order, skew, longest);
  }

  /** Returns payments and failed attempts as one table, with the column {@code failed}. */
  Rows attempts(TimeSpan span) {
    List<TableName> tables = TableName.of(PAYMENTS);
    Map<TableName, Expression> reads = new EnumMap<>(TableName.class);
    String columns =
        scope.dimensions(PAYMENTS).stream().map(each -> each.column() + ", ").collect(joining());
    tables.forEach(table -> reads.put(table, span.filter("pay_time")));
    String union =
        tables.stream()
            .map(
                table ->
                    "\n    SELECT order_id, pay_time, %s%s AS failed FROM %s WHERE %s"
                        .formatted(
                            columns,
                            table == TableName.FAILED_PAYMENTS,
                            table.label(),
                            span.sql("pay_time")))
            .collect(joining("\n    UNION ALL", "(", ")"));
    return new Rows(union, reads);
  }

  private Rows metrics(TableName table, String condition) {
    return new Rows(
        "FROM %s\nWHERE %s%s".formatted(table.label(), scope.span().sql("minute"), condition),
        Map.of(table, scope.span().filter("minute")));
  }

  private String withFailures(String timeColumn) {
    return scope.moment().failures().sql(timeColumn).replaceFirst("^true", "");
  }

  private String groups(String time, Input input) {
    return "floor_time(%s, %s) AS \"minute\",\n  ".formatted(time, scope.step().grainMillis())
        + scope.dimensions(input).stream()
            .map(each -> each.column() + " AS " + each.alias() + ",\n  ")
            .collect(joining());
  }

  private static String sums(Stream<String> columns) {
    return columns.map("sum(%1$s) AS %1$s"::formatted).collect(joining(",\n  "));
  }
}
