package io.paylake.it.ddl;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultRow;
import io.paylake.cli.Cli;
import io.paylake.common.Dimensions;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.it.TestDatabase;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.KafkaDestination.Topic;
import io.paylake.shop.TestKafka;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.Truth;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.mapping.MappingHistory;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.views.Dialect;
import io.paylake.warehouse.views.View;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Spark, Flink SQL and Trino, set up only from the output of {@code ddl}. {@code .ci/engines} runs
 * it.
 */
class EnginesSuite {
  private static final String STREAMING = "SET 'execution.runtime-mode' = 'streaming';\n";

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}, through {1}")
  @CsvSource({
    "SPARK, sqlite",
    "FLINK, sqlite",
    "SPARK, dashboard",
    "TRINO, dashboard",
    "TRINO, postgresql"
  })
  void everyTableAndViewAgreesWithQuery(Dialect engine, String catalog) throws Exception {
    TestDatabase server = catalog.equals("postgresql") ? TestDatabase.postgres() : null;
    String warehouse =
        server == null
            ? ""
            : ", catalog: {type: jdbc, uri: '%s', jdbc.user: %s, jdbc.password: %s}"
                .formatted(server.url(), server.user(), server.password());
    try (var shop =
            new Shop(
                folder.resolve("it's a shop"),
                "[region]",
                "time-zone: '+05:30'",
                "warehouse: {path: warehouse" + warehouse + "}");
        var dashboard = Dashboard.start(shop.config(), 0, Diagnosis::healthOf)) {
      fill(shop);
      addRepairs(shop);
      String ddl =
          catalog.equals("dashboard")
              ? Cli.on(shop, "ddl", "--engine", engine, "--dashboard", dashboard.address()).out()
              : Cli.on(shop, "ddl", "--engine", engine).out();
      var script =
          new StringBuilder(
              server == null
                  ? ddl
                  : ddl.replaceFirst("<fill in>'", server.user() + "'")
                      .replace("<fill in>'", server.password() + "'"));
      List<String> expected = new ArrayList<>();
      try (Database database = Database.open(shop.config())) {
        for (String name : names()) {
          List<ResultRow> columns = database.rows("DESCRIBE " + name);
          List<String> rows = database.lines(select(Dialect.DUCKDB, name, columns));
          assertThat(rows).as(name).isNotEmpty();
          expected.addAll(rows);
          script.append(select(engine, name, columns)).append(";\n");
        }
      }
      assertThat(run(engine, script.toString())).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void trinoSeesEachCommitThroughTheDashboardAndCanChangeNothing() throws Exception {
    try (var shop = new Shop(folder);
        var dashboard = Dashboard.start(shop.config(), 0, Diagnosis::healthOf);
        var trino = new TrinoServer(folder)) {
      trino.run(Cli.on(shop, "ddl", "--engine", "trino", "--dashboard", dashboard.address()).out());
      assertThat(trino.run("SELECT count(*) FROM orders")).containsExactly("0");

      shop.store(order("a", at("08:00"))).progress();

      assertThatThrownBy(() -> trino.run("DROP TABLE paylake.paylake.orders"))
          .hasStackTraceContaining("read-only");
      assertThat(trino.run("SELECT order_id FROM orders")).containsExactly("a");
      assertThat(trino.run("SELECT orders FROM pay_rate_hourly")).containsExactly("1");
    }
  }

  @Test
  void flinksLeftIntervalJoinOverTheInputsAgreesWithOrders() throws Exception {
    TestKafka kafka = TestKafka.shared();
    var orders = new Topic(kafka.bootstrapServers(), kafka.createTopic("orders", 2));
    var payments = new Topic(kafka.bootstrapServers(), kafka.createTopic("payments", 2));
    Traffic traffic = Traffic.shop().orders(3000).rate(1).disorder(0).build();
    try (var destination = new KafkaDestination(orders, payments, 2)) {
      new TrafficSender(traffic, destination).play();
    }
    Path file =
        config(
            """
            orders: {kafka: {bootstrap-servers: "%1$s", topic: %2$s}, dimensions: [region]}
            payments: {kafka: {bootstrap-servers: "%1$s", topic: %3$s}}"""
                .formatted(kafka.bootstrapServers(), orders.name(), payments.name()));
    String toTheEnd = "/*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */";
    String join =
        """
        SELECT o.order_id, o.user_id, o.region, o.amount, o.order_time, p.pay_time, p.amount
        FROM orders_input o LEFT JOIN payments_input p ON p.order_id = o.order_id
          AND p.pay_time BETWEEN o.order_time - INTERVAL '1' MINUTE
            AND o.order_time + INTERVAL '10' MINUTE""";
    String ddl =
        Cli.ok("ddl", "-c", file, "--engine", "flink")
            .out()
            .replaceAll("FROM \\w+_source", "$0 " + toTheEnd);
    Path joined = Files.write(folder.resolve("joined"), run(Dialect.FLINK, ddl + STREAMING + join));
    try (Database database = Database.open(Config.load(file))) {
      List<String> verdicts =
          database.lines(
              """
              SELECT id, who, region, amount, placed, min(paid) IS NOT NULL, min(paid),
                coalesce(sum(part), 0)
              FROM read_csv(?, header = false, nullstr = 'null', columns = {id: 'TEXT', who: 'TEXT',
                region: 'TEXT', amount: 'DECIMAL(18,4)', placed: 'TIMESTAMPTZ',
                paid: 'TIMESTAMPTZ', part: 'DECIMAL(18,4)'})
              GROUP BY ALL ORDER BY id""",
              joined.toString());
      assertThat(verdicts)
          .hasSize(3000)
          .isEqualTo(
              database.lines(
                  """
                  SELECT order_id, user_id, region, amount, order_time, paid_in_time, pay_time,
                    paid_amount
                  FROM orders ORDER BY order_id"""));
      assertThat(verdicts.stream().filter(line -> line.contains(",true,")).count())
          .isEqualTo(Truth.of(traffic).paidInTime());
    }
  }

  @Test
  void flinkMapsFilesAsPaylakeDoes() throws Exception {
    Files.writeString(
        folder.resolve("orders.jsonl"),
        """
        {"o": {"id": 1, "cents": 1999}, "order_time": "2026-03-02T10:00:00.250+02:00"}
        {"o": {"id": "b", "cents": "5"}, "order_time": "2026-03-02 10:00:01", "currency": "usd"}
        {"o": {"id": "c", "cents": 7}, "order_time": 1772445600}
        {"o": {"id": "d"}, "order_time": "2026-03-02T09:00:00Z"}
        {"o": {"id": "bad", "cents": 7}, "order_time": "yesterday"}
        """);
    Files.writeString(
        folder.resolve("payments.csv"),
        """
        event;order_id;payment_id;amount;pay_time
        pay;1;p1;1.019,99;02/03/2026 09:01
        fail;b;p2;0,05;02/03/2026 10:01
        pay;c;n/a;0,07;02/03/2026 11:01
        """);
    Path file =
        config(
            """
            orders: {files: orders.jsonl, fields: {id: o.id, amount: o.cents}, minor-units: 2,
              currency: EUR}
            payments: {files: payments.csv, where: {event: [pay]}, decimal-mark: comma,
              time-pattern: "dd/MM/yyyy HH:mm", null-values: [n/a]}
            time-zone: Europe/Berlin""");
    String queries =
        """
        SELECT order_id, amount, currency, order_time FROM orders%1$s;
        SELECT order_id, payment_id, amount, pay_time FROM payments%1$s;
        """;
    String ddl = Cli.ok("ddl", "-c", file, "--engine", "flink").out();
    List<String> rows =
        run(Dialect.FLINK, ddl + queries.formatted("_input") + queries.formatted(""));
    assertThat(rows).hasSize(12).contains("1,19.9900,EUR,2026-03-02T08:00:00.250Z");
    assertThat(rows.subList(0, 6)).containsExactlyInAnyOrderElementsOf(rows.subList(6, 12));
  }

  /** Writes a configuration and fills its warehouse. */
  private Path config(String inputs) throws Exception {
    Path file = folder.resolve("paylake.yaml");
    Files.writeString(file, inputs + "\nwarehouse: {path: warehouse}\n");
    Cli.ok("run", "-c", file, "--drain");
    return file;
  }

  /** Gives one hour another mapping and estimated versions. */
  private static void addRepairs(Shop shop) {
    var corrections = shop.warehouse().corrections();
    long hour =
        shop.warehouse().orders().refresh().rows().stream()
            .mapToLong(row -> Times.hourOf(row.order().time()))
            .min()
            .orElseThrow();
    Config other =
        Config.parse(
            "{orders: {files: a, minor-units: 2}, payments: {files: b}, warehouse: {path: c}}",
            Path.of("other.yaml"),
            Map.of());
    GuardedCommit commit = corrections.newCommit();
    MappingHistory.of(shop.warehouse()).replaced(other.blocks(), hour, hour + Times.HOUR, commit);
    var repaired = new Correction.Repaired("restate", true, Correction.Repaired.ESTIMATED);
    var none = Correction.Changes.NONE;
    commit.append(
        corrections.write(
            List.of(
                new Correction("run-9", hour, hour, none, none, 0, 0, 0, 0, 0, false, repaired))));
    assertThat(
            Cli.on(shop, "query", "SELECT count(*) FROM hours WHERE other_mapping AND estimated")
                .out())
        .contains(" 1");
  }

  /** Gives every table and view a row, every state an hour, and a day's end the middle of one. */
  private static void fill(Shop shop) {
    var conflict =
        new RejectRow(Reject.conflict(order("paid", at("08:01"))), at("09:00"), null, null);
    shop.store(
            order("paid", at("08:00")),
            payment("paid", at("08:10")),
            new Order(
                "big", "ann", Money.MAX, "JPY", Dimensions.of("北"), at("08:30"), Version.EVENT),
            order("slow", at("09:00")),
            payment("slow", at("09:10:00.001")),
            payment("nobody", at("09:14:59.999")),
            order("today", at("18:29:59.999")),
            payment("today", at("18:31")).asFailed("declined"),
            payment("slow", "first-try", at("09:01"), 100).asFailed(null),
            order("tomorrow", at("18:30")),
            order("open", at("19:00") + Times.DAY))
        .late(order("late", at("09:30")))
        .append(shop.warehouse().rejects(), List.of(conflict))
        .progress()
        .seal(at("08:00"), at("09:00"))
        .seal(at("10:00"), at("11:00"), Flag.SUSPECT)
        .seal(at("12:00"), at("20:00") + Times.DAY - 2 * Times.HOUR)
        .reconciled(at("08:00"), false)
        .reconciled(at("09:00"), false)
        .reconciled(at("11:00"), true)
        .reconciled(at("13:00"), false)
        .late(payment("next-door", at("14:05")))
        .progress();
  }

  private static List<String> names() {
    return Stream.concat(
            Stream.of(TableName.values()).map(TableName::label),
            Stream.of(View.values()).map(View::label))
        .toList();
  }

  /** Selects every column as text that all engines spell alike; of a nested one, its size. */
  private static String select(Dialect engine, String name, List<ResultRow> columns) {
    return columns.stream()
        .map(
            column ->
                spelling(engine, column.text("column_type"))
                    .formatted(engine.name(column.text("column_name"))))
        .map("coalesce(CAST(%s AS STRING), '-')"::formatted)
        .map(text -> engine == Dialect.TRINO ? text.replace("AS STRING", "AS VARCHAR") : text)
        .collect(joining(", ", "SELECT '" + name + "', ", " FROM " + engine.name(name)));
  }

  private static String spelling(Dialect engine, String type) {
    if (type.endsWith("[]") || type.startsWith("MAP")) {
      return engine == Dialect.DUCKDB && type.endsWith("[]") ? "len(%s)" : "cardinality(%s)";
    }
    if (type.startsWith("TIMESTAMP")) {
      return switch (engine) {
        case DUCKDB -> "strftime(%s, '%%Y-%%m-%%d %%H:%%M:%%S.%%g')";
        case TRINO -> "format_datetime(at_timezone(%s, '+05:30'), 'yyyy-MM-dd HH:mm:ss.SSS')";
        default -> "date_format(%s, 'yyyy-MM-dd HH:mm:ss.SSS')";
      };
    }
    if (type.equals("BLOB") && engine == Dialect.TRINO) {
      return "from_utf8(%s)";
    }
    if (type.startsWith("DECIMAL")) {
      return "CAST(%s AS DECIMAL(38, 4))";
    }
    return type.equals("BOOLEAN") ? "lower(CAST(%s AS STRING))" : "%s";
  }

  private List<String> run(Dialect engine, String script) throws Exception {
    if (engine != Dialect.TRINO) {
      return new EngineProcess(engine, folder).run(script);
    }
    try (var trino = new TrinoServer(folder)) {
      return trino.run(script);
    }
  }
}
