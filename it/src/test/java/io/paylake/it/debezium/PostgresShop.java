package io.paylake.it.debezium;

import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;

import io.paylake.it.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * A shop's tables and their seeded traffic. Triggers keep every state of every row, so that SQL on
 * the source can say what the right answer is.
 */
final class PostgresShop {

  private static final String SCHEMA =
      """
      CREATE TABLE orders (id bigint PRIMARY KEY, customer_id text NOT NULL, status text NOT NULL,
        total numeric(10,2) NOT NULL, currency text NOT NULL,
        created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL);
      CREATE TABLE payments (id bigint PRIMARY KEY, order_id bigint NOT NULL, status text NOT NULL,
        amount numeric(10,2), currency text, settlement_batch text, failure_code text,
        created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL);
      CREATE TABLE orders_states (LIKE orders, n serial);
      CREATE TABLE payments_states (LIKE payments, n serial);
      CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        EXECUTE format('INSERT INTO %I SELECT ($1).*', TG_TABLE_NAME || '_states') USING NEW;
        RETURN NULL;
      END $$;
      CREATE TRIGGER keep AFTER INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION keep();
      CREATE TRIGGER keep AFTER INSERT OR UPDATE ON payments FOR EACH ROW EXECUTE FUNCTION keep();
      CREATE VIEW true_payments AS SELECT DISTINCT ON (id) id, order_id, amount, updated_at AS pay_time
        FROM payments_states WHERE status = 'SUCCESS' ORDER BY id, n;
      CREATE VIEW true_failures AS SELECT id, order_id, failure_code, updated_at AS pay_time
        FROM (SELECT *, lag(status) OVER (PARTITION BY id ORDER BY n) AS former FROM payments_states) states
        WHERE status = 'FAILED' AND former <> 'FAILED';
      CREATE VIEW true_orders AS
        SELECT o.*, coalesce(sum(p.amount), 0) AS paid_amount, coalesce(sum(p.amount), 0) >= o.total AS paid
        FROM (SELECT DISTINCT ON (id) id, status, total, created_at FROM orders_states
              WHERE updated_at <= created_at + interval '10 minutes' ORDER BY id, n DESC) o
        LEFT JOIN true_payments p ON p.order_id = o.id AND p.pay_time <= o.created_at + interval '10 minutes'
        GROUP BY o.id, o.status, o.total, o.created_at""";

  private final TestDatabase database;
  private final Random random = new Random(1);
  private final PriorityQueue<Step> steps = new PriorityQueue<>(Comparator.comparingLong(Step::at));
  private int payments;

  private record Step(long at, String sql) {}

  /** Creates the tables, and plans orders at even steps over some days. */
  PostgresShop(TestDatabase database, long start, int days, int orders) throws SQLException {
    this.database = database;
    execute(SCHEMA);
    for (int id = 0; id < orders; id++) {
      plan(1000 + id, start + id * days * DAY / orders);
    }
  }

  private void plan(int id, long placed) {
    int cents = 1000 + random.nextInt(9000);
    at(
        placed,
        "INSERT INTO orders VALUES (%d, 'c%d', 'CREATED', %d / 100.0, 'EUR', NOW, NOW)",
        id,
        random.nextInt(300),
        cents);
    if (random.nextInt(6) == 0) {
      cents -= 500;
      updateOrder(placed + 5_000, id, "total = total - 5");
    }
    long attempt = placed + 10_000 + random.nextInt(60_000);
    int retried = 0;
    if (random.nextInt(6) == 0) {
      int failed = fail(pay(id, cents, attempt), attempt + 4_000, "card_declined");
      if (random.nextInt(3) == 0) {
        updatePayment(attempt + 20_000, failed, "status = 'PENDING', failure_code = NULL");
        retried = fail(failed, attempt + 24_000, "timeout");
      } else if (random.nextBoolean()) {
        updatePayment(
            attempt + (random.nextBoolean() ? 9_000 : 30 * HOUR),
            failed,
            "settlement_batch = 'seen'");
      }
      attempt += MINUTE;
    }
    if (random.nextInt(5) == 0) {
      updateOrder(placed + (random.nextInt(3) == 0 ? 5 : 30) * MINUTE, id, "status = 'CANCELLED'");
      if (random.nextInt(4) == 0) {
        at(placed + DAY, "DELETE FROM orders WHERE id = %d", id);
      }
      return;
    }
    attempt += random.nextInt(8) == 0 ? random.nextLong(2 * HOUR) : 0;
    long paid = attempt + 1_000 + random.nextInt(40_000);
    int payment = retried == 0 ? pay(id, cents, attempt) : retried;
    updatePayment(paid, payment, "status = 'SUCCESS', failure_code = NULL");
    updateOrder(paid + 50, id, "status = 'PAID'");
    updateOrder(paid + 20 * HOUR, id, "status = 'SHIPPED'");
    if (random.nextInt(3) == 0) {
      updatePayment(paid + 30 * HOUR, payment, "settlement_batch = 'b1'");
    }
    if (random.nextInt(15) == 0) {
      updatePayment(paid + 40 * HOUR, payment, "status = 'REFUNDED'");
    }
  }

  private int fail(int payment, long time, String code) {
    updatePayment(time, payment, "status = 'FAILED', failure_code = '" + code + "'");
    return payment;
  }

  private int pay(int order, int cents, long started) {
    at(
        started,
        "INSERT INTO payments VALUES (%d, %d, 'PENDING', %d / 100.0, 'EUR', NULL, NULL, NOW, NOW)",
        ++payments,
        order,
        cents);
    return payments;
  }

  private void updateOrder(long time, int id, String change) {
    at(time, "UPDATE orders SET %s, updated_at = NOW WHERE id = %d", change, id);
  }

  private void updatePayment(long time, int id, String change) {
    at(time, "UPDATE payments SET %s, updated_at = NOW WHERE id = %d", change, id);
  }

  private void at(long time, String sql, Object... values) {
    steps.add(
        new Step(
            time, sql.formatted(values).replace("NOW", "'" + Instant.ofEpochMilli(time) + "'")));
  }

  /** Makes the changes up to a time, each in a transaction of its own. */
  void tradeUntil(long time) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      while (!steps.isEmpty() && steps.peek().at() < time) {
        statement.execute(steps.remove().sql());
      }
    }
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns the first column of a query's rows. */
  List<String> lines(String sql) {
    List<String> lines = new ArrayList<>();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return lines;
  }
}
