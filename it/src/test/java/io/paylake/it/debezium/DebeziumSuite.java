package io.paylake.it.debezium;

import static io.paylake.common.Times.DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.paylake.analytics.query.Database;
import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.common.Facts;
import io.paylake.common.config.Config;
import io.paylake.common.config.Passthrough;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.time.RunMode;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import io.paylake.join.start.RunOptions;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Follows {@code docs/postgresql.md} with real PostgreSQL, Debezium and Kafka Connect, and compares
 * the result with SQL on the source. {@code .ci/debezium} runs it.
 */
class DebeziumSuite {

  private static final Path CLASSPATH = Path.of("../engines/debezium/target/classpath");
  private static final List<String> TABLES = List.of("orders", "payments");
  private static final long START = Facts.at("00:00");
  private static final long SNAPSHOT = START + 3 * DAY;
  private static final long LIVE = SNAPSHOT + 2 * DAY;
  private static final long END = LIVE + 2 * DAY;

  @TempDir Path folder;
  private final Map<String, Long> unreported = new HashMap<>();
  private TestKafka kafka;
  private PostgresShop shop;
  private Process connect;

  @AfterEach
  void stopConnect() {
    if (connect != null) {
      connect.destroyForcibly().onExit().join();
      Eventually.await(() -> shop.lines("SELECT pg_drop_replication_slot('debezium')"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "FULL"})
  void streamedDaysEqualTheSourceRowByRow(String replicaIdentity) throws Exception {
    TestDatabase database = TestDatabase.postgres();
    try (LocalBroker broker = LocalBroker.start(folder.resolve("broker"))) {
      kafka = new TestKafka(broker.bootstrapServers());
      try (Admin admin = kafka.admin()) {
        TestKafka.await(
            admin
                .createTopics(
                    TABLES.stream()
                        .map(table -> new NewTopic("shop.public." + table, 3, (short) 1))
                        .toList())
                .all());
      }
      shop = new PostgresShop(database, START, 7, 7_000);
      shop.execute(
          "ALTER TABLE orders REPLICA IDENTITY %s; ALTER TABLE payments REPLICA IDENTITY %1$s"
              .formatted(replicaIdentity));
      shop.tradeUntil(SNAPSHOT);
      follow(guideFor(database));
    }

    assertThat(warehouse("FROM rejects")).isEmpty();
    assertThat(
            warehouse(
                "SELECT concat_ws(',', order_id, status, amount::DECIMAL(10,2), paid_in_time::INT, paid_amount::DECIMAL(10,2)) FROM orders WHERE epoch_ms(order_time) >= "
                    + SNAPSHOT))
        .hasSize(4_000)
        .containsExactlyInAnyOrderElementsOf(
            shop.lines(
                "SELECT concat_ws(',', id, status, total, paid::int, paid_amount::numeric(10,2)) FROM true_orders WHERE created_at >= "
                    + instant(SNAPSHOT)));
    assertThat(
            warehouse(
                "SELECT concat_ws(',', payment_id, order_id, amount::DECIMAL(10,2), epoch_ms(pay_time)) FROM payments WHERE epoch_ms(pay_time) >= "
                    + SNAPSHOT))
        .containsExactlyInAnyOrderElementsOf(
            shop.lines(
                "SELECT concat_ws(',', id, order_id, amount, (extract(epoch FROM pay_time) * 1000)::bigint) FROM true_payments WHERE pay_time >= "
                    + instant(SNAPSHOT)));
    assertThat(warehouse("SELECT payment_id FROM payments"))
        .containsExactlyInAnyOrderElementsOf(shop.lines("SELECT id FROM true_payments"));
    assertAttemptsAndOutcomesEqualTheSource();
    assertSnapshotIsWithinAPointAndFlagged();
  }

  /** One row may fail twice and then succeed, and a failed row may be touched again. */
  private void assertAttemptsAndOutcomesEqualTheSource() {
    assertThat(
            warehouse(
                "SELECT concat_ws(',', payment_id, failure, epoch_ms(pay_time)) FROM failed_payments WHERE epoch_ms(pay_time) >= "
                    + SNAPSHOT))
        .hasSizeGreaterThan(700)
        .containsExactlyInAnyOrderElementsOf(
            shop.lines(
                "SELECT concat_ws(',', id, failure_code, (extract(epoch FROM pay_time) * 1000)::bigint) FROM true_failures WHERE pay_time >= "
                    + instant(SNAPSHOT)));
    assertThat(
            warehouse(
                "SELECT concat_ws(',', order_id, outcome) FROM orders WHERE epoch_ms(order_time) >= "
                    + SNAPSHOT))
        .anyMatch(row -> row.endsWith(",cancelled"))
        .anyMatch(row -> row.endsWith(",payment-failed"))
        .containsExactlyInAnyOrderElementsOf(
            shop.lines(
                """
                SELECT concat_ws(',', id, CASE WHEN paid THEN 'paid' WHEN status = 'CANCELLED' THEN 'cancelled'
                  WHEN id IN (SELECT order_id FROM true_failures) THEN 'payment-failed' ELSE 'not-attempted' END)
                FROM true_orders WHERE created_at >=\s"""
                    + instant(SNAPSHOT)));
  }

  private void follow(Guide guide) throws Exception {
    shop.execute(guide.next("sql"));
    startConnect(guide);
    shop.tradeUntil(LIVE);
    awaitAllChanges();

    guide.nextCommands().forEach(this::paylake);
    Files.writeString(
        config(),
        Files.readString(config()).replaceFirst("# dimensions", "dimensions")
            + "paid-when: fully-paid\n");
    assertThat(guide.nextCommands().stream().map(this::paylake).toList().get(1))
        .contains("Paid within 10m");

    List<List<String>> service = guide.nextCommands();
    assertThat(service.get(0)).containsExactly("run");
    try (StreamRun run =
        StreamRun.start(
            Config.load(config()),
            RunOptions.of(RunMode.LIVE),
            null,
            new PrintWriter(new StringWriter()))) {
      shop.tradeUntil(END + 2 * DAY);
      awaitAllChanges();
      Pipeline.stop(run);
    }
    paylake(service.get(1));
    paylake(List.of("run", "--drain"));
    paylake(List.of("verify"));
    assertThat(guide.isFinished()).isTrue();
  }

  /** The orders that the shop had deleted before the snapshot are beyond anyone's reach. */
  private void assertSnapshotIsWithinAPointAndFlagged() {
    String deleted =
        "SELECT id FROM orders_states WHERE status = 'CANCELLED' AND id NOT IN (SELECT id FROM orders) AND created_at < "
            + instant(SNAPSHOT - DAY);
    double truth =
        Double.parseDouble(
            shop.lines(
                    "SELECT avg(paid::int) FROM true_orders WHERE id NOT IN ("
                        + deleted
                        + ") AND created_at < "
                        + instant(SNAPSHOT))
                .get(0));
    double stored =
        Double.parseDouble(
            warehouse(
                    "SELECT avg(paid_in_time::INT) FROM orders WHERE epoch_ms(order_time) < "
                        + SNAPSHOT)
                .get(0));
    assertThat(stored).isCloseTo(truth, within(0.01));
    // The snapshot's third day has no touched payment yet, but orders cancelled at an unknown time.
    assertThat(warehouse("SELECT estimated FROM pay_rate_daily"))
        .containsExactly("true", "true", "true", "false", "false", "false", "false");
  }

  private Guide guideFor(TestDatabase database) throws IOException {
    URI server = URI.create(database.url().substring("jdbc:".length()));
    return new Guide(
        Path.of("../docs/postgresql.md"),
        Map.of(
            "localhost:9092", kafka.bootstrapServers(),
            "127.0.0.1:8083", "127.0.0.1:0",
            "hostname=localhost", "hostname=" + server.getHost(),
            "port=5432", "port=" + server.getPort(),
            "dbname=shop", "dbname=" + server.getPath().substring(1),
            "user=debezium", "user=" + database.user(),
            "change-me", database.password()));
  }

  /** Runs the class that {@code connect-standalone.sh} runs, and waits for the snapshot. */
  private void startConnect(Guide guide) throws IOException {
    Files.createDirectory(folder.resolve("plugins"));
    List<String> files = guide.nextCommands().get(0);
    for (String file : files) {
      Files.writeString(folder.resolve(file), guide.next("properties"));
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-cp",
                Files.readString(CLASSPATH),
                "org.apache.kafka.connect.cli.ConnectStandalone"));
    command.addAll(files);
    connect =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target", "connect.log").toFile())
            .start();
    for (String table : TABLES) {
      unreported.put(
          table,
          changesOf(table) - Long.parseLong(shop.lines("SELECT count(*) FROM " + table).get(0)));
    }
    awaitAllChanges();
  }

  private void awaitAllChanges() {
    for (String table : TABLES) {
      long messages = changesOf(table) - unreported.get(table);
      Eventually.await(
          () -> assertThat(messagesIn(table)).as("see target/connect.log").isEqualTo(messages));
    }
  }

  /** A delete makes two messages, the second a tombstone. */
  private long changesOf(String table) {
    return Long.parseLong(
        shop.lines(
                "SELECT count(*) + 2 * (count(DISTINCT id) - (SELECT count(*) FROM %s)) FROM %1$s_states"
                    .formatted(table))
            .get(0));
  }

  private SourceConfig.Kafka topics(String table) {
    return new SourceConfig.Kafka(
        kafka.bootstrapServers(),
        List.of("shop.public." + table),
        null,
        null,
        SourceConfig.Kafka.EARLIEST,
        Passthrough.NONE);
  }

  private long messagesIn(String table) {
    try (var topics = new KafkaTopics(topics(table), table)) {
      return topics.offsets(topics.partitions(), OffsetSpec.latest()).values().stream()
          .mapToLong(end -> end)
          .sum();
    }
  }

  private Path config() {
    return folder.resolve("paylake.yaml");
  }

  private String paylake(List<String> arguments) {
    Cli.Result result =
        Cli.ok(
            Stream.concat(
                    arguments.stream(),
                    Stream.of(arguments.get(0).equals("init") ? "-o" : "-c", config()))
                .toArray());
    System.out.println(arguments + "\n" + result.out() + result.err());
    return result.out();
  }

  private List<String> warehouse(String sql) {
    try (var database = Database.openFor(Config.load(config()), sql)) {
      return database.lines(sql);
    }
  }

  private static String instant(long time) {
    return "'" + Instant.ofEpochMilli(time) + "'";
  }
}
