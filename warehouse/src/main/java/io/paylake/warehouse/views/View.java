package io.paylake.warehouse.views;

import io.paylake.common.answer.Rules;
import io.paylake.warehouse.mapping.OtherMapping;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The views. Each names only tables and earlier views, and keeps currencies apart. Their hours are
 * those of UTC, like the seals; their days are those of the session's time zone.
 *
 * <p>They keep to the SQL that every {@link Dialect} shares. In braces stand the calls that differ:
 * {@code {floor TIME MILLIS}}, {@code {plus TIME MILLIS}} and {@code {day TIME}}.
 */
public enum View {
  HOURS(
      """
      WITH runs AS (
        SELECT "hour", max(written_at) AS reconciled_at,
          count(*) FILTER (WHERE cleared) > 0 AS cleared,
          max(written_at) FILTER (WHERE provisional) AS provisional_at,
          max(written_at) FILTER (WHERE versions IS NOT NULL) AS restated_at,
          max(written_at) FILTER (WHERE versions = 'estimated') AS estimated_at
        FROM corrections WHERE coalesce("command", '') <> 'erase' GROUP BY "hour"),
      waiting AS (
        SELECT "stream", event_time, {floor event_time 3600000} AS "hour", written_at
        FROM late_records WHERE applied_by IS NULL AND origin <> 'update'),
      own AS (SELECT "hour", count(*) AS records FROM waiting GROUP BY "hour"),
      -- A run counts the payments that wait next to an hour, so only newer ones unsettle it.
      margins AS (
        SELECT "hour", {plus "hour" 3600000} AS hour_end, reconciled_at FROM runs),
      nearby AS (
        SELECT DISTINCT m."hour" FROM margins m JOIN waiting w
          ON {plus w.event_time {skew}} >= m."hour"
          AND w.event_time < {plus m.hour_end {window}}
        WHERE w."stream" = 'payments' AND w.written_at > m.reconciled_at),
      frontier AS (SELECT max("hour") AS last_sealed FROM seals),
      metered AS (
        SELECT {floor "minute" 3600000} AS "hour", sum(estimated_orders) > 0 AS estimated
        FROM order_metrics GROUP BY {floor "minute" 3600000}),
      known AS (
        SELECT "hour" FROM seals UNION SELECT "hour" FROM runs UNION SELECT "hour" FROM own
        UNION SELECT "hour" FROM metered)
      SELECT k."hour",
        CASE WHEN last_sealed IS NULL OR k."hour" > last_sealed THEN 'open'
          WHEN s.suspect AND NOT coalesce(r.cleared, false) THEN 'suspect'
          WHEN r."hour" IS NOT NULL AND o."hour" IS NULL AND n."hour" IS NULL
            AND coalesce(r.provisional_at < r.reconciled_at, true) THEN 'reconciled'
          ELSE 'sealed' END AS "state",
        coalesce(o.records, 0) AS pending_late_records,
        s.sealed_at, r.reconciled_at,
        coalesce(s.drained, false) AS drained, coalesce(s.quiet, false) AS quiet,
        coalesce(s.gap, false) AS gap, coalesce(e.estimated OR r.estimated_at = r.restated_at, false) AS estimated,
        {other_mapping} AS other_mapping, s.silent
      FROM known k CROSS JOIN frontier
        LEFT JOIN seals s ON s."hour" = k."hour" LEFT JOIN runs r ON r."hour" = k."hour"
        LEFT JOIN own o ON o."hour" = k."hour" LEFT JOIN nearby n ON n."hour" = k."hour"
        LEFT JOIN metered e ON e."hour" = k."hour"
      ORDER BY 1"""),

  PAY_RATE_HOURLY(
      """
      SELECT f.*, coalesce(h."state", 'open') AS "state", coalesce(h.estimated, false) AS estimated
      FROM (SELECT {floor order_time 3600000} AS "hour", currency,
        {figures}
        FROM orders GROUP BY {floor order_time 3600000}, currency) f
      LEFT JOIN "hours" h ON h."hour" = f."hour"
      ORDER BY 1, 2"""),

  PAY_RATE_DAILY(
      """
      WITH ends AS (
        SELECT "hour" AS moment, "state" FROM "hours"
        UNION ALL SELECT {plus "hour" 3599999}, "state" FROM "hours"),
      dates AS (
        SELECT {day moment} AS order_date,
          count(*) FILTER (WHERE "state" = 'suspect') AS suspect,
          count(*) FILTER (WHERE "state" <> 'reconciled') AS unsettled
        FROM ends GROUP BY {day moment}),
      frontier AS (SELECT max({plus "hour" 3600000}) AS open_from FROM seals)
      SELECT f.*,
        CASE WHEN d.suspect > 0 THEN 'suspect'
          WHEN open_from IS NULL OR f.order_date >= {day open_from} THEN 'open'
          WHEN d.unsettled = 0 THEN 'reconciled' ELSE 'sealed' END AS "state",
        (e.order_date IS NOT NULL OR v.order_date IS NOT NULL) AS estimated
      FROM (SELECT order_date, currency,
        {figures}
        FROM orders GROUP BY order_date, currency) f
      CROSS JOIN frontier LEFT JOIN dates d ON d.order_date = f.order_date
        LEFT JOIN (SELECT DISTINCT order_date FROM order_metrics WHERE estimated_orders > 0) e
          ON e.order_date = f.order_date
      LEFT JOIN (
        SELECT DISTINCT {day "hour"} AS order_date FROM (
          SELECT "hour" FROM corrections WHERE versions IS NOT NULL GROUP BY "hour"
          HAVING max(written_at) = max(written_at) FILTER (WHERE versions = 'estimated')) h) v
        ON v.order_date = f.order_date
      ORDER BY 1, 2"""),

  UNPAID_BY_USER(
      """
      SELECT {floor order_time 60000} AS "minute", user_id, currency,
        count(*) AS unpaid_orders, coalesce(sum(amount), 0) AS unpaid_amount
      FROM orders WHERE NOT paid_in_time AND user_id IS NOT NULL
      GROUP BY {floor order_time 60000}, user_id, currency"""),

  PAY_CURVE(PayCurve::template),

  PAYMENTS_5MIN(
      """
      SELECT {floor pay_time 300000} AS window_start, currency,
        count(*) AS payments, coalesce(sum(amount), 0) AS amount
      FROM payments GROUP BY {floor pay_time 300000}, currency
      ORDER BY 1, 2"""),

  PAID_AFTER_DEADLINE(
      """
      SELECT o.order_id, o.user_id, o.amount, coalesce(o.currency, p.currency) AS currency,
        o.order_time, o.order_date, {plus o.order_time {window}} AS deadline,
        min(p.pay_time) AS pay_time, coalesce(sum(p.amount), 0) AS amount_after_deadline
      FROM orders o JOIN payments p ON p.order_id = o.order_id
      WHERE NOT o.paid_in_time AND p.pay_time > {plus o.order_time {window}}
        AND coalesce(p.currency = o.currency, true)
        -- An id may be used again after the dedupe horizon. The newer order owns the payment.
        AND NOT EXISTS (SELECT 1 FROM orders n WHERE n.order_id = o.order_id
          AND n.order_time > o.order_time AND n.order_time <= {plus p.pay_time {skew}})
      GROUP BY o.order_id, o.user_id, o.amount, coalesce(o.currency, p.currency),
        o.order_time, o.order_date"""),

  ORPHAN_PAYMENTS(
      """
      SELECT * FROM payments p
      WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.order_id = p.order_id)""");

  /** Defines {@code floor_time(time, millis)} for DuckDB's views. It ignores time zones. */
  public static final String MACROS =
      """
      CREATE OR REPLACE MACRO floor_time(t, millis) AS
        make_timestamptz(epoch_us(t) - epoch_us(t) % (millis * 1000::BIGINT))""";

  private static final String FIGURES =
      """
      count(*) AS orders, count(*) FILTER (WHERE paid_in_time) AS paid_orders,
        count(*) FILTER (WHERE NOT paid_in_time) AS unpaid_orders,
        CAST(round(CAST(count(*) FILTER (WHERE paid_in_time) AS DOUBLE) * 10000 / count(*)) / 10000
          AS DECIMAL(5, 4)) AS pay_rate,
        coalesce(sum(amount), 0) AS amount, sum(paid_amount) AS paid_amount,
        count(DISTINCT user_id) FILTER (WHERE paid_in_time) AS paying_users""";

  private static final Pattern QUOTED_NAME = Pattern.compile("\"(\\w+)\"");
  private static final Pattern CALL = Pattern.compile("\\{(\\w+) ([^ }]+) ?(\\d*)}");

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final Function<Rules, String> template;

  View(String template) {
    this(rules -> template);
  }

  View(Function<Rules, String> template) {
    this.template = template;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the view's SELECT statement for DuckDB. */
  public String sql(Rules rules, List<OtherMapping> others) {
    return sql(Dialect.DUCKDB, rules, ZoneOffset.UTC, others);
  }

  /** Returns the view's SELECT statement, for a session that is in the warehouse's time zone. */
  public String sql(Dialect dialect, Rules rules, ZoneId zone, List<OtherMapping> others) {
    String shared =
        template
            .apply(rules)
            .replace("{figures}", FIGURES)
            .replace("{other_mapping}", isAmong(others, dialect))
            .replace("{window}", Long.toString(rules.windowMillis()))
            .replace("{skew}", Long.toString(rules.skewMillis()));
    String quoted = QUOTED_NAME.matcher(shared).replaceAll(name -> dialect.name(name.group(1)));
    return CALL.matcher(quoted)
        .replaceAll(call -> Matcher.quoteReplacement(expand(call, dialect, zone)));
  }

  private static String isAmong(List<OtherMapping> others, Dialect dialect) {
    var condition = new StringJoiner(" OR ", "(", ")").setEmptyValue("false");
    for (OtherMapping other : others) {
      String from =
          other.from() == Long.MIN_VALUE ? "true" : "k.\"hour\" >= " + dialect.time(other.from());
      String until =
          other.until() == Long.MAX_VALUE ? "true" : "k.\"hour\" < " + dialect.time(other.until());
      condition.add(from + " AND " + until);
    }
    return condition.toString();
  }

  private static String expand(MatchResult call, Dialect dialect, ZoneId zone) {
    String time = call.group(2);
    return switch (call.group(1)) {
      case "floor" -> dialect.floor(time, Long.parseLong(call.group(3)));
      case "plus" -> dialect.plus(time, Long.parseLong(call.group(3)));
      case "day" -> dialect.day(time, zone);
      default -> throw new IllegalArgumentException(call.group());
    };
  }
}
