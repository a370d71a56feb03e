package io.paylake.cli;

import static io.paylake.common.text.TextTable.count;
import static io.paylake.common.text.TextTable.percent;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.Times;
import io.paylake.common.text.TextTable;
import java.time.Instant;
import java.util.List;

/** Asks the tables, and nothing else, which hour had the lowest pay rate and why. */
final class DemoCause {
  private static final String WORST_HOUR =
      """
      SELECT date_trunc('hour', minute) AS start FROM order_metrics
      GROUP BY 1 ORDER BY sum(paid_orders) / sum(orders), 1 LIMIT 1""";

  private static final String OUTCOMES =
      """
      SELECT outcome, count(*) FILTER (%1$s) AS within, count(*) FILTER (NOT (%1$s)) AS outside
      FROM orders GROUP BY 1 ORDER BY within DESC, 1""";

  private static final String PROVIDERS =
      """
      SELECT provider,
        sum(succeeded) FILTER (%1$s) AS won, sum(succeeded + failed) FILTER (%1$s) AS tried,
        sum(succeeded) FILTER (NOT (%1$s)) AS won_outside,
        sum(succeeded + failed) FILTER (NOT (%1$s)) AS tried_outside
      FROM attempt_metrics GROUP BY 1 ORDER BY won / tried - won_outside / tried_outside, 1""";

  /** Minutes without a success are of one run if as many successes came before each. */
  private static final String LONGEST_RUN =
      """
      SELECT min(minute) AS first, max(minute) AS last, sum(failed) AS failed
      FROM (SELECT *, sum(succeeded) OVER (ORDER BY minute) AS run
            FROM attempt_metrics WHERE provider = ?)
      WHERE succeeded = 0 GROUP BY run ORDER BY 3 DESC, 1 LIMIT 1""";

  private static final String COMMONEST_CODE =
      """
      SELECT failure FROM failed_payments WHERE provider = ? AND pay_time >= ? AND pay_time < ?
      GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1""";

  private final Database database;
  private final TimeSpan hour;
  private final List<ResultRow> providers;

  DemoCause(Database database) {
    this.database = database;
    long start = database.row(WORST_HOUR).time("start");
    this.hour = new TimeSpan(start, start + Times.HOUR);
    this.providers = database.rows(PROVIDERS.formatted(hour.sql("minute")));
  }

  String question() {
    return "The pay rate fell in the hour from " + clock(hour.from()) + ". Why?";
  }

  TextTable outcomes() {
    List<ResultRow> rows = database.rows(OUTCOMES.formatted(hour.sql("order_time")));
    long within = rows.stream().mapToLong(row -> row.number("within")).sum();
    long outside = rows.stream().mapToLong(row -> row.number("outside")).sum();
    var table = new TextTable("outcome", "orders", "share", "in other hours");
    for (ResultRow row : rows) {
      table.row(
          row.text("outcome"),
          row.number("within"),
          percent(row.number("within"), within),
          percent(row.number("outside"), outside));
    }
    return table;
  }

  /** Lists the provider whose success fell most first. */
  TextTable providers() {
    var table = new TextTable("provider", "attempts", "succeeded", "in other hours");
    for (ResultRow row : providers) {
      table.row(
          row.text("provider"),
          row.number("tried"),
          percent(row.number("won"), row.number("tried")),
          percent(row.number("won_outside"), row.number("tried_outside")));
    }
    return table;
  }

  String answer() {
    String provider = providers.get(0).text("provider");
    List<ResultRow> runs = database.rows(LONGEST_RUN, provider);
    if (runs.isEmpty()) {
      return "Success fell most at the provider " + provider + ".";
    }
    long from = runs.get(0).time("first");
    long until = runs.get(0).time("last") + Times.MINUTE;
    ResultRow code =
        database.row(
            COMMONEST_CODE, provider, Instant.ofEpochMilli(from), Instant.ofEpochMilli(until));
    return "The provider %s failed all its %s attempts from %s to %s. The commonest code was %s."
        .formatted(
            provider,
            count(runs.get(0).number("failed")),
            clock(from),
            clock(until),
            code.text("failure"));
  }

  private static String clock(long time) {
    return Demo.clock(time).substring(0, "09:00".length());
  }
}
