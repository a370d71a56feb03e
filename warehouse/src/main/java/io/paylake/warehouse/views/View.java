package io.paylake.warehouse.views;

import io.paylake.common.answer.Rules;
import java.util.Locale;

/**
 * The views. Each names only tables and earlier views, and keeps currencies apart. Their hours are
 * those of UTC, like the seals; their days are those of the session's time zone.
 */
public enum View {
  HOURS(
      """
      WITH runs AS (
        SELECT hour, max(written_at) AS reconciled_at, bool_or(cleared) AS cleared
        FROM corrections GROUP BY hour),
      waiting AS (
        SELECT stream, epoch_ms(event_time) AS time, written_at
        FROM late_records WHERE applied_by IS NULL),
      own AS (SELECT floor_time(epoch_ms(time), 3600000) AS hour, count(*) AS records
        FROM waiting GROUP BY ALL),
      -- A run counts the payments that wait next to an hour, so only newer ones unsettle it.
      nearby AS (
        SELECT DISTINCT r.hour FROM runs r JOIN waiting w
          ON w.time >= epoch_ms(r.hour) - {skew} AND w.time < epoch_ms(r.hour) + 3600000 + {window}
        WHERE w.stream = 'payments' AND w.written_at > r.reconciled_at),
      known AS (
        SELECT hour FROM seals UNION SELECT hour FROM runs UNION SELECT hour FROM own
        UNION SELECT floor_time(minute, 3600000) FROM order_metrics)
      SELECT hour,
        CASE WHEN coalesce(hour > (SELECT max(hour) FROM seals), true) THEN 'open'
          WHEN s.suspect AND NOT coalesce(r.cleared, false) THEN 'suspect'
          WHEN r.hour IS NOT NULL AND own.hour IS NULL AND nearby.hour IS NULL THEN 'reconciled'
          ELSE 'sealed' END AS state,
        coalesce(own.records, 0) AS pending_late_records,
        s.sealed_at, r.reconciled_at,
        coalesce(s.drained, false) AS drained, coalesce(s.quiet, false) AS quiet,
        coalesce(s.gap, false) AS gap
      FROM known LEFT JOIN seals s USING (hour) LEFT JOIN runs r USING (hour)
        LEFT JOIN own USING (hour) LEFT JOIN nearby USING (hour)
      ORDER BY hour"""),

  PAY_RATE_HOURLY(
      """
      SELECT f.*, coalesce(h.state, 'open') AS state
      FROM (SELECT floor_time(order_time, 3600000) AS hour, currency, {figures}
        FROM orders GROUP BY 1, 2) f
      LEFT JOIN hours h USING (hour)
      ORDER BY hour, currency"""),

  PAY_RATE_DAILY(
      """
      WITH days AS (
        SELECT day, bool_or(state = 'suspect') AS suspect,
          bool_and(state = 'reconciled') AS reconciled
        FROM (SELECT CAST(hour AS DATE) AS day, state FROM hours
          UNION SELECT CAST(hour + INTERVAL 59 MINUTE AS DATE), state FROM hours)
        GROUP BY day),
      frontier AS (SELECT CAST(max(hour) + INTERVAL 1 HOUR AS DATE) AS open_day FROM seals)
      SELECT f.*,
        CASE WHEN d.suspect THEN 'suspect'
          WHEN open_day IS NULL OR order_date >= open_day THEN 'open'
          WHEN d.reconciled THEN 'reconciled' ELSE 'sealed' END AS state
      FROM (SELECT order_date, currency, {figures} FROM orders GROUP BY 1, 2) f
      CROSS JOIN frontier LEFT JOIN days d ON d.day = f.order_date
      ORDER BY order_date, currency"""),

  UNPAID_BY_USER(
      """
      SELECT floor_time(order_time, 60000) AS minute, user_id, currency,
        count(*) AS unpaid_orders, coalesce(sum(amount), 0) AS unpaid_amount
      FROM orders WHERE NOT paid_in_time AND user_id IS NOT NULL GROUP BY 1, 2, 3"""),

  PAYMENTS_5MIN(
      """
      SELECT floor_time(pay_time, 300000) AS window_start, currency,
        count(*) AS payments, coalesce(sum(amount), 0) AS amount
      FROM payments GROUP BY 1, 2 ORDER BY 1, 2"""),

  PAID_AFTER_DEADLINE(
      """
      SELECT o.order_id, o.user_id, o.amount, coalesce(o.currency, p.currency) AS currency,
        o.order_time, o.order_date,
        make_timestamptz(epoch_us(o.order_time) + {window} * 1000::BIGINT) AS deadline,
        min(p.pay_time) AS pay_time, coalesce(sum(p.amount), 0) AS amount_after_deadline
      FROM orders o JOIN payments p ON p.order_id = o.order_id
      WHERE NOT o.paid_in_time AND epoch_ms(p.pay_time) > epoch_ms(o.order_time) + {window}
        AND coalesce(p.currency = o.currency, true)
        -- An id may be used again after the dedupe horizon. The newer order owns the payment.
        AND NOT EXISTS (SELECT 1 FROM orders n WHERE n.order_id = o.order_id
          AND n.order_time > o.order_time
          AND epoch_ms(n.order_time) - {skew} <= epoch_ms(p.pay_time))
      GROUP BY 1, 2, 3, 4, 5, 6, 7"""),

  ORPHAN_PAYMENTS(
      """
      SELECT * FROM payments p
      WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.order_id = p.order_id)""");

  /** Defines {@code floor_time(time, millis)}, which the views use. It ignores time zones. */
  public static final String MACROS =
      """
      CREATE MACRO floor_time(t, millis) AS
        make_timestamptz(epoch_us(t) - epoch_us(t) % (millis * 1000::BIGINT))""";

  private static final String FIGURES =
      """
      count(*) AS orders, count(*) FILTER (paid_in_time) AS paid_orders,
      count(*) FILTER (NOT paid_in_time) AS unpaid_orders,
      CAST(count(*) FILTER (paid_in_time) / count(*) AS DECIMAL(5, 4)) AS pay_rate,
      coalesce(sum(amount), 0) AS amount, sum(paid_amount) AS paid_amount,
      count(DISTINCT user_id) FILTER (paid_in_time) AS paying_users""";

  private final String template;

  View(String template) {
    this.template = template;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the view's SELECT statement. */
  public String sql(Rules rules) {
    return template
        .replace("{figures}", FIGURES)
        .replace("{window}", Long.toString(rules.windowMillis()))
        .replace("{skew}", Long.toString(rules.skewMillis()));
  }
}
