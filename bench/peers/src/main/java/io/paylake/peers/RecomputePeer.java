package io.paylake.peers;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * Recomputes one day of a paylake warehouse with Flink batch SQL, in one job. The arguments are the
 * warehouse, a folder for the three tables that it overwrites, and the day's start in milliseconds.
 */
public final class RecomputePeer {
  private static final long MINUTE = TimeUnit.MINUTES.toMillis(1);
  private static final long DAY = TimeUnit.DAYS.toMillis(1);

  private static final String ORDERS =
      """
      SELECT order_id, user_id, amount, currency, region, order_time FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY order_time) AS place FROM (
          SELECT order_id, user_id, amount, currency, region, order_time
            FROM paylake.paylake.orders WHERE order_time >= %1$s AND order_time < %2$s
          UNION ALL
          SELECT order_id, user_id, amount, currency, dimensions['region'], event_time
            FROM paylake.paylake.late_records
            WHERE `stream` = 'orders' AND event_time >= %1$s AND event_time < %2$s))
      WHERE place = 1
      """;

  private static final String PAYMENTS =
      """
      SELECT order_id, payment_id, amount, currency, pay_time FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id, payment_id ORDER BY pay_time) AS place
        FROM (
          SELECT order_id, payment_id, amount, currency, pay_time
            FROM paylake.paylake.payments WHERE pay_time >= %1$s AND pay_time < %2$s
          UNION ALL
          SELECT order_id, payment_id, amount, currency, event_time
            FROM paylake.paylake.late_records
            WHERE `stream` = 'payments' AND event_time >= %1$s AND event_time < %2$s))
      WHERE place = 1
      """;

  private static final String VERDICTS =
      """
      SELECT o.order_id, o.user_id, o.amount, o.currency, o.region, o.order_time,
          COUNT(p.pay_time) > 0 AS paid_in_time, MIN(p.payment_id) AS payment_id,
          MIN(p.pay_time) AS pay_time, COALESCE(SUM(p.amount), 0) AS paid_amount
        FROM placed o LEFT JOIN paid p
          ON o.order_id = p.order_id
          AND p.pay_time BETWEEN o.order_time - INTERVAL '1' MINUTE
                             AND o.order_time + INTERVAL '10' MINUTE
        GROUP BY o.order_id, o.user_id, o.amount, o.currency, o.region, o.order_time
      """;

  private static final String METRICS =
      """
      SELECT FLOOR(order_time TO MINUTE) AS `minute`, currency, region, COUNT(*) AS orders,
          COUNT(*) FILTER (WHERE paid_in_time) AS paid_orders, SUM(amount) AS amount,
          SUM(paid_amount) AS paid_amount,
          COUNT(DISTINCT user_id) FILTER (WHERE paid_in_time) AS paying_users
        FROM verdicts GROUP BY FLOOR(order_time TO MINUTE), currency, region
      """;

  private RecomputePeer() {}

  public static void main(String[] args) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    var sql = TableEnvironment.create(settings());
    sql.executeSql(catalog("paylake", Path.of(args[0])));
    sql.executeSql(catalog(PeerCatalog.NAME, Path.of(args[1])));
    long day = Long.parseLong(args[2]);
    String margins = PAYMENTS.formatted(time(day - MINUTE), time(day + DAY + 10 * MINUTE));
    sql.createTemporaryView("placed", sql.sqlQuery(ORDERS.formatted(time(day), time(day + DAY))));
    sql.createTemporaryView("paid", sql.sqlQuery(margins));
    sql.createTemporaryView("verdicts", sql.sqlQuery(VERDICTS));
    String payments =
        "SELECT * FROM paid WHERE pay_time >= %s AND pay_time < %s"
            .formatted(time(day), time(day + DAY));

    var target = new PeerCatalog(Path.of(args[1]));
    StatementSet job = sql.createStatementSet();
    for (Output output :
        List.of(
            new Output("orders", "order_time", "SELECT * FROM verdicts"),
            new Output("payments", "pay_time", payments),
            new Output("order_metrics", "minute", METRICS))) {
      var schema = FlinkSchemaUtil.convert(sql.sqlQuery(output.query).getResolvedSchema());
      target.create(output.table, schema, output.timeColumn);
      job.addInsertSql("INSERT OVERWRITE peer.peer." + output.table + " " + output.query);
    }
    job.execute().await();
    System.exit(0);
  }

  private static Configuration settings() {
    return Configuration.fromMap(
        Map.of(
            "execution.runtime-mode", "BATCH",
            "parallelism.default", "2",
            "taskmanager.numberOfTaskSlots", "2",
            "pipeline.object-reuse", "true",
            "table.local-time-zone", "UTC",
            "table.exec.iceberg.infer-source-parallelism", "false",
            // This is on top of the heap, so that sorts and hash tables seldom spill.
            "taskmanager.memory.managed.size", "3g",
            "taskmanager.memory.network.min", "256m",
            "taskmanager.memory.network.max", "256m",
            "rest.bind-address", "127.0.0.1"));
  }

  private static String catalog(String name, Path folder) {
    return PeerCatalog.properties(folder).entrySet().stream()
        .map(entry -> "'%s' = '%s'".formatted(entry.getKey(), entry.getValue().replace("'", "''")))
        .collect(
            Collectors.joining(
                ", ",
                "CREATE CATALOG %s WITH ('type' = 'iceberg', 'catalog-impl' = '%s', "
                    .formatted(name, JdbcCatalog.class.getName()),
                ")"));
  }

  private static String time(long millis) {
    return "CAST(TO_TIMESTAMP_LTZ(" + millis + ", 3) AS TIMESTAMP_LTZ(6))";
  }

  private record Output(String table, String timeColumn, String query) {}
}
