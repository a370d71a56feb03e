package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The figures about users. Distinct users do not add up, so they are counted from {@code orders}.
 *
 * @param steps paying users, by the start of each step that has any
 */
record UserFigures(long paying, Map<Long, Long> steps, List<Debtor> mostUnpaid) {
  private static final int MOST_DEBTORS = 8;

  /** A user with unpaid orders. */
  record Debtor(String user, long unpaidOrders, long orders) {}

  static UserFigures read(Database database, TimeAxis axis) {
    database.limitTo(axis.span());
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE buyers AS
        SELECT user_id, count(*) AS placed, count(*) FILTER (NOT paid_in_time) AS unpaid
        FROM orders WHERE user_id IS NOT NULL GROUP BY user_id""");
    Map<Long, Long> steps = new TreeMap<>();
    String byStep =
        "SELECT %s AS step, count(DISTINCT user_id) AS n FROM orders WHERE paid_in_time GROUP BY 1";
    for (ResultRow row : database.rows(byStep.formatted(axis.stepOf("order_time")))) {
      steps.put(row.number("step"), row.number("n"));
    }
    List<Debtor> debtors =
        database
            .rows(
                "FROM buyers WHERE unpaid > 0 ORDER BY unpaid DESC, user_id LIMIT ?", MOST_DEBTORS)
            .stream()
            .map(row -> new Debtor(row.text("user_id"), row.number("unpaid"), row.number("placed")))
            .toList();
    long paying = database.number("SELECT count(*) FROM buyers WHERE unpaid < placed");
    return new UserFigures(paying, steps, debtors);
  }
}
