package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.batch.Restatement;
import java.util.List;

/**
 * Convergence: repeats and verdicts in reconciled hours. An order id with a pending late record is
 * passed over, since a run may or may not have counted it.
 */
final class AnswerChecks {
  private static final String SETTLED =
      """
      floor_time(%s, 3600000) IN (SELECT hour FROM corrections) AND epoch_ms(%1$s) >= {from}
      AND epoch_ms(%1$s) < {reconciled} AND order_id NOT IN
        (SELECT order_id FROM late_records WHERE applied_by IS NULL AND order_id IS NOT NULL
           AND NOT (origin = 'update' AND stream = 'orders'))""";

  /**
   * The stored rows that another record precedes within the horizon. That may be a conflict, unless
   * the row is a version of a payment, since those do not go by their time. Orders go by the
   * second.
   */
  private static final String REPEATS =
      """
      CREATE TEMP TABLE repeated_{input} AS
      WITH records AS NOT MATERIALIZED (
        SELECT order_id, {identity} AS identity, {time} AS time, true AS stored,
          {versioned} AS versioned FROM {input}
        UNION ALL
        SELECT order_id, {identity}, {time}, false, false
        FROM (SELECT *, event_time AS {time} FROM rejects)
        WHERE reason = 'conflict' AND stream = '{input}'),
      near AS NOT MATERIALIZED (SELECT * FROM records
        WHERE epoch_ms(time) >= {from} - {skew} - {horizon} AND epoch_ms(time) < {to} + {window}),
      doubled AS (SELECT hash(order_id, identity) AS key FROM near GROUP BY 1 HAVING count(*) > 1),
      ranked AS (
        SELECT *, bool_or(versioned) OVER (PARTITION BY order_id, identity) AS any_version,
          CASE WHEN versioned THEN lag(CASE WHEN stored THEN time END IGNORE NULLS) OVER turn
            ELSE lag(time) OVER turn END AS preceded_at
        FROM near WHERE hash(order_id, identity) IN (SELECT key FROM doubled)
        WINDOW turn AS (PARTITION BY order_id, identity ORDER BY {moment}, stored DESC, time))
      SELECT time, order_id, identity, preceded_at, any_version FROM ranked
      WHERE stored AND epoch_ms(time) - epoch_ms(preceded_at) <= {horizon}""";

  /** An update or a snapshot row is no second payment, however long after the first it comes. */
  private static final String RESTATED_PAYMENTS =
      """
      INSERT INTO repeated_payments
      SELECT p.pay_time, p.order_id, 'id ' || p.payment_id, min(q.pay_time), true
      FROM payments p JOIN payments q USING (order_id, payment_id)
      WHERE p.restated AND epoch_ms(p.pay_time) >= {from} AND epoch_ms(p.pay_time) < {to} + {window}
        AND epoch_ms(p.pay_time) - epoch_ms(q.pay_time) > {horizon}
      GROUP BY p.pay_time, p.order_id, p.payment_id""";

  /**
   * The stored orders that are older than an applied change made by their deadline. A restate
   * outdates the changes before it.
   */
  private static final String OUTDATED_ORDERS =
      """
      WITH changes AS (
        SELECT order_id, event_time AS order_time, max(version_time) AS last_change FROM late_records
        WHERE stream = 'orders' AND try_cast(substr(applied_by, 5) AS BIGINT) > {restated}
          AND version_kind IN ('insert', 'transition', 'update')
          AND epoch_ms(version_time) <= epoch_ms(event_time) + {window} GROUP BY ALL)
      SELECT order_time, order_id, version_kind, version_time, last_change
      FROM (FROM orders WHERE {settled}) JOIN changes USING (order_id, order_time)
      WHERE NOT coalesce(version_kind IN ('insert', 'transition', 'update') AND version_time >= last_change
        AND epoch_ms(version_time) <= epoch_ms(order_time) + {window}, false)""";

  private static final String PAYMENT_IDENTITY =
      "coalesce('id ' || payment_id, concat('at ', epoch_ms(pay_time), ' of ', amount))";

  /**
   * An hour's last payments may lie in the next, whose repeats are not removed yet. They are left
   * out here. Where two share one time or are versions, either may be the one that stands, so the
   * id is passed over.
   */
  private static final String VERDICTS =
      """
      WITH judged AS NOT MATERIALIZED (
        SELECT * FROM orders WHERE {settled} AND hash(order_id) % {parts} = {part}
          AND order_id NOT IN (SELECT order_id FROM repeated_payments
            WHERE time = preceded_at OR any_version)),
      standing AS NOT MATERIALIZED (
        SELECT * FROM payments p WHERE hash(order_id) % {parts} = {part}
          AND epoch_ms(pay_time) BETWEEN {from} - {skew} AND {to} + {window}
          AND NOT EXISTS (SELECT 1 FROM repeated_payments r
            WHERE r.order_id = p.order_id AND r.time = p.pay_time AND r.identity = {identity})),
      counted AS (
        SELECT o.order_id, o.order_time, p.payment_id, p.pay_time, p.amount,
          p.pay_time_estimated AS estimated, row_number() OVER turn AS rank,
          {any} OR sum(coalesce(p.amount, 0)) OVER turn >= o.amount AS decides
        FROM judged o JOIN standing p ON p.order_id = o.order_id
        WHERE epoch_ms(p.pay_time) - epoch_ms(o.order_time) BETWEEN -{skew} AND {window}
          AND coalesce(p.currency = o.currency, true)
        WINDOW turn AS (PARTITION BY o.order_id, o.order_time
          ORDER BY p.pay_time, p.payment_id NULLS FIRST, p.amount NULLS FIRST
          ROWS UNBOUNDED PRECEDING)),
      sums AS (
        SELECT order_id, order_time, coalesce(sum(amount), 0) AS total, bool_or(estimated) AS estimated,
          arg_min_null(payment_id, rank) FILTER (decides) AS first_id,
          min(pay_time) FILTER (decides) AS first_time
        FROM counted GROUP BY order_id, order_time),
      failures AS (
        SELECT o.order_id, o.order_time, bool_and(f.restated AND epoch_ms(f.pay_time) >= {reconciled}) AS may_be_repeat
        FROM judged o JOIN failed_payments f ON f.order_id = o.order_id
        WHERE epoch_ms(f.pay_time) - epoch_ms(o.order_time) BETWEEN -{skew} AND {window}
        GROUP BY o.order_id, o.order_time),
      compared AS (
        SELECT order_time, order_id, paid_in_time, payment_id, pay_time, paid_amount, outcome,
          CASE WHEN {any} THEN total IS NOT NULL
            ELSE coalesce(coalesce(total, 0) >= amount, false) END AS expected_paid_in_time,
          CASE WHEN expected_paid_in_time THEN first_id END AS expected_payment_id,
          CASE WHEN expected_paid_in_time THEN first_time END AS expected_pay_time,
          coalesce(total, 0) AS expected_paid_amount,
          CASE WHEN expected_paid_in_time THEN 'paid'
            WHEN version_cancelled AND epoch_ms(version_time) <= epoch_ms(order_time) + {window} THEN 'cancelled'
            WHEN total IS NOT NULL THEN 'partly-paid'
            WHEN may_be_repeat IS NULL THEN 'not-attempted'
            WHEN NOT may_be_repeat THEN 'payment-failed' END AS expected_outcome,
          coalesce(pay_time_estimated, false) <> coalesce(estimated, false) AS wrongly_flagged
        FROM judged LEFT JOIN sums USING (order_id, order_time) LEFT JOIN failures USING (order_id, order_time))
      SELECT * FROM compared
      WHERE paid_in_time <> expected_paid_in_time OR paid_amount <> expected_paid_amount
        OR payment_id IS DISTINCT FROM expected_payment_id
        OR pay_time IS DISTINCT FROM expected_pay_time OR outcome <> expected_outcome OR wrongly_flagged""";

  /**
   * A failure is there once for each time, and an update or a copy is no further one with the same
   * code.
   */
  private static final String REPEATED_FAILURES =
      """
      WITH settled AS (
        SELECT order_id, {identity} AS identity, pay_time, failure, version_time, version_kind,
          restated AND version_kind IS DISTINCT FROM 'transition' AS is_touch
        FROM failed_payments WHERE {settled})
      SELECT pay_time, order_id, identity FROM settled GROUP BY ALL HAVING count(*) > 1
      UNION ALL
      SELECT max(pay_time), order_id, identity FROM settled GROUP BY order_id, identity, failure
      HAVING count(*) FILTER (is_touch) > 1
        OR min(version_time) FILTER (NOT is_touch) < max(version_time) FILTER (is_touch)""";

  /** The verdicts are recomputed for so many orders at a time, to bound the engine's memory. */
  private static final long ORDERS_IN_A_PART = 2_000_000;

  private final Database database;
  private final long from;
  private final long reconciled;
  private final long to;

  AnswerChecks(Database database, long from, long reconciled, long to) {
    this.reconciled = reconciled;
    this.database = database;
    this.from = from;
    this.to = to;
  }

  /** Returns the number of orders whose verdict is checked. */
  long settledOrders() {
    return database.number(fill("SELECT count(*) FROM orders WHERE {settled}"));
  }

  List<Finding> run(long settledOrders) {
    return List.of(
        repeats(Input.ORDERS, "order_time", "CAST(NULL AS VARCHAR)"),
        repeats(Input.PAYMENTS, "pay_time", PAYMENT_IDENTITY),
        Finding.of(
            "reconciled failed attempts hold no repeats",
            database,
            fill(REPEATED_FAILURES.replace("{settled}", SETTLED.formatted("pay_time")))
                .replace("{identity}", PAYMENT_IDENTITY)),
        Finding.of(
            "reconciled orders are as they stood at their deadline",
            database,
            fill(OUTDATED_ORDERS)),
        verdicts(settledOrders / ORDERS_IN_A_PART + 1));
  }

  private Finding repeats(Input input, String time, String identity) {
    String name = input.label();
    database.execute(
        fill(REPEATS)
            .replace("{input}", name)
            .replace("{time}", time)
            .replace("{identity}", identity)
            .replace("{moment}", input == Input.ORDERS ? "epoch_ms(time) // 1000" : "time")
            .replace(
                "{versioned}",
                input == Input.PAYMENTS
                    ? "restated OR version_kind IS NOT DISTINCT FROM 'insert'"
                    : "false"));
    if (input == Input.PAYMENTS) {
      database.execute(fill(RESTATED_PAYMENTS));
    }
    return Finding.of(
        "reconciled " + name + " hold no repeats",
        database,
        fill(
            "SELECT DISTINCT ON (time, order_id, identity) * EXCLUDE (any_version) FROM repeated_"
                + name
                + " WHERE "
                + SETTLED.formatted("time")));
  }

  private Finding verdicts(long parts) {
    boolean any = database.settings().rules().paidWhen() == Rules.PaidWhen.ANY_PAYMENT;
    String select =
        fill(VERDICTS)
            .replace("{identity}", PAYMENT_IDENTITY)
            .replace("{any}", Boolean.toString(any))
            .replace("{parts}", Long.toString(parts));
    for (long part = 0; part < parts; part++) {
      String target = part == 0 ? "CREATE TEMP TABLE misjudged AS " : "INSERT INTO misjudged ";
      database.execute(target + select.replace("{part}", Long.toString(part)));
    }
    return Finding.of(
        "reconciled verdicts follow from the payments and failed attempts",
        database,
        "FROM misjudged");
  }

  private String fill(String template) {
    Rules rules = database.settings().rules();
    long restated =
        Restatement.in(database.pinned().table(TableName.CORRECTIONS)).stream()
            .mapToLong(each -> each.run().number())
            .max()
            .orElse(0);
    return template
        .replace("{restated}", Long.toString(restated))
        .replace("{settled}", SETTLED.formatted("order_time"))
        .replace("{from}", from + "::BIGINT")
        .replace("{reconciled}", reconciled + "::BIGINT")
        .replace("{to}", to + "::BIGINT")
        .replace("{window}", Long.toString(rules.windowMillis()))
        .replace("{skew}", Long.toString(rules.skewMillis()))
        .replace("{horizon}", Long.toString(rules.horizonMillis()));
  }
}
