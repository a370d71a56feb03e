package io.paylake.analytics.query;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import java.util.function.Consumer;

/** The stored orders for which a SQL condition holds, and their payments and failed attempts. */
public record OrderSelection(Config config, String condition) {
  /**
   * A payment is that of the last order with its id that it can count for, or else of the first.
   */
  private static final String RECORDS =
      """
      WITH named AS (SELECT order_id, order_time FROM orders WHERE order_id IN (SELECT order_id FROM selected)),
      owned AS (
        SELECT p.order_id, p.payment_id, p.pay_time, p.has_failed, bool_or(p.version_kind <> 'export' OR p.restated) AS versioned,
          coalesce(max(n.order_time) FILTER (epoch_ms(n.order_time) - %d <= epoch_ms(p.pay_time)), min(n.order_time)) AS order_time
        FROM (SELECT order_id, payment_id, pay_time, version_kind, restated, false AS has_failed FROM payments
          UNION ALL SELECT order_id, payment_id, pay_time, version_kind, restated, true FROM failed_payments) p
        JOIN named n USING (order_id) GROUP BY p.order_id, p.payment_id, p.pay_time, p.has_failed)
      SELECT 'orders' AS stream, order_id, NULL AS payment_id, epoch_ms(order_time) AS time, false AS versioned,
        order_id IN (SELECT order_id FROM named ANTI JOIN selected USING (order_id, order_time)) AS shared, false AS has_failed
      FROM selected
      UNION ALL
      SELECT 'payments', order_id, payment_id, epoch_ms(pay_time), versioned, false, has_failed
      FROM owned JOIN selected USING (order_id, order_time)""";

  public OrderSelection {
    if (condition.isBlank()) {
      throw new ConfigException(
          "--where is empty. Give a condition on the columns of orders, such as \"user_id = 'tester'\".");
    }
  }

  /** Refuses a faulty condition, without reading a row. */
  public void check() {
    try (Database database = Database.open(config)) {
      database.execute("EXPLAIN " + select());
    }
  }

  /** Gives each record's tombstone, which has its identity and time and nothing else of it. */
  public void forEach(Consumer<Reject> action) {
    try (Database database = Database.open(config)) {
      database.execute("CREATE TEMP TABLE selected AS " + select());
      try (ResultRows rows =
          database.stream(RECORDS.formatted(database.settings().rules().skewMillis()))) {
        for (ResultRow row = rows.next(); row != null; row = rows.next()) {
          Fact identity =
              Fact.of(
                  Input.ofLabel(row.text("stream")),
                  row.text("order_id"),
                  (String) row.get("payment_id"),
                  Money.ABSENT,
                  null,
                  Dimensions.NONE,
                  row.number("time"),
                  row.flag("versioned") ? Version.RESTATED : Version.EVENT);
          action.accept(
              Reject.deleted(
                  row.flag("has_failed") ? ((Payment) identity).asFailed(null) : identity,
                  row.flag("shared")));
        }
      }
    }
  }

  private String select() {
    return "SELECT DISTINCT order_id, order_time FROM orders WHERE (\n" + condition + "\n)";
  }
}
