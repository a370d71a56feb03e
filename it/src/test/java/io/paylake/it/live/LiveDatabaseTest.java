package io.paylake.it.live;

import static io.paylake.common.Eventually.await;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.payment;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Dimensions;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"PostgreSQL", "MariaDB"})
@Tag("slow")
class LiveDatabaseTest {
  private final long start = Times.hourOf(System.currentTimeMillis()) - 5 * HOUR;
  private final boolean postgres;
  private TestDatabase database;
  private Pipeline pipeline;

  LiveDatabaseTest(String product) {
    postgres = product.equals("PostgreSQL");
  }

  @BeforeEach
  void configure(@TempDir Path folder) throws Exception {
    database = postgres ? TestDatabase.postgres() : TestDatabase.mariadb();
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("orders.dimensions", "[region]")
            .setBoth("watermark", "{strategy: monotonous, idle-after: 1h}")
            .set("live.unpaid-threshold", "2")
            .set("live.stale-after", "12h")
            .set(
                "live.jdbc",
                "{url: '%s', user: %s, password: %s}"
                    .formatted(database.url(), database.user(), database.password()));
  }

  private Order placed(String id, long offset) {
    return new Order(
        id, "ann", money(100), "EUR", Dimensions.of("北"), start + offset, Version.EVENT);
  }

  @Test
  void rowsEndEqualToTheTablesThroughACrashAndAReconcile() throws Exception {
    String alerts = "SELECT order_id, status FROM live_unpaid_alerts";
    FailedAttempts.send(FailedAttempts.keep(pipeline), "A", start + 30_000);
    pipeline.send(placed("a", 1_000), placed("A", 2_000), placed("it's", 3_000));
    pipeline.ok("run", "--once");
    pipeline.set("checkpoints.interval", "1h");
    try (var run = pipeline.start()) {
      pipeline.send(placed("z", 10 * MINUTE + 9_000), payment("z", start + 10 * MINUTE + 9_000));
      await(() -> assertThat(lines(alerts)).containsOnly("a,unpaid", "A,unpaid", "it's,unpaid"));
    }
    pipeline.send(payment("a", start + 9 * MINUTE));
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertThat(lines(alerts)).containsOnly("a,paid", "A,unpaid", "it's,unpaid");
    assertEqualToTables();

    pipeline.send(payment("A", start + MINUTE));
    pipeline.ok("run", "--drain");
    assertThat(lines(alerts)).containsOnly("a,paid", "A,paid", "it's,unpaid");
    assertEqualToTables();
  }

  private void assertEqualToTables() {
    var tables = new TableFigures(pipeline);
    String region = postgres ? "dimensions ->> 'region'" : "json_value(dimensions, '$.region')";
    assertThat(
            lines(
                """
                SELECT %s, currency, %s, orders, paid_orders, unpaid_orders, amount, paid_amount,
                  paying_users FROM live_order_metrics WHERE final"""
                    .formatted(millis("minute"), region)))
        .containsExactlyInAnyOrderElementsOf(tables.minutes());
    assertThat(
            lines(
                "SELECT %s, currency, payments, amount FROM live_payments_5min WHERE final"
                    .formatted(millis("window_start"))))
        .containsExactlyInAnyOrderElementsOf(tables.payments());
    assertThat(
            lines(
                "SELECT %s, currency, succeeded, failed, succeeded_amount, failed_amount FROM live_attempt_metrics WHERE final"
                    .formatted(millis("minute"))))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(tables.attempts());
    assertThat(
            lines(
                "SELECT %s, user_id, unpaid_orders FROM live_unpaid_by_user WHERE final"
                    .formatted(millis("minute"))))
        .containsExactlyInAnyOrderElementsOf(tables.users(1));
  }

  private String millis(String column) {
    return postgres
        ? "(extract(epoch FROM " + column + ") * 1000)::BIGINT"
        : "timestampdiff(SECOND, '1970-01-01', " + column + ") * 1000";
  }

  @Test
  void aBurstTakesOneConnectionAndOutlivesItsLoss() {
    String others =
        postgres
            ? "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
                + " AND application_name = 'paylake'"
            : "SELECT id FROM information_schema.processlist WHERE db = database()"
                + " AND id <> connection_id()";
    try (FeedWriter feed = FeedWriter.open(pipeline.config())) {
      for (int user = 0; user < 10_000; user++) {
        feed.user(start, "user-" + user, 5, false);
      }
      feed.flush();
      List<String> connections = lines(others);
      assertThat(connections).hasSize(1);
      lines(
          (postgres ? "SELECT pg_terminate_backend(%s)" : "KILL %s").formatted(connections.get(0)));
      for (int user = 0; user < 10_000; user++) {
        feed.user(start, "user-" + user, 4, false);
        feed.user(start, "user-" + user, 3, true);
      }
      feed.user(start, "\0😀" + "x".repeat(500), 3, true);
      feed.flush();
    }

    assertThat(lines("SELECT unpaid_orders, count(*) FROM live_unpaid_by_user GROUP BY 1"))
        .containsExactly("3,10001");
  }

  @Test
  void tablesOfAnEarlierReleaseKeepWorkingAndNeedNoNewOne() {
    FeedWriter.open(pipeline.config()).close();
    lines("ALTER TABLE live_unpaid_alerts DROP COLUMN outcome");
    alert("before");
    lines("ALTER TABLE live_unpaid_alerts ADD COLUMN outcome TEXT");
    alert("after");

    assertThat(
            lines(
                "SELECT order_id, outcome FROM live_unpaid_alerts WHERE published_at IS NOT NULL"))
        .containsOnly("before,null", "after,not-attempted");
    assertThatThrownBy(() -> lines("SELECT 1 FROM live_attempt_metrics"))
        .hasMessageContaining("live_attempt_metrics");
  }

  private void alert(String orderId) {
    try (FeedWriter feed = FeedWriter.open(pipeline.config())) {
      feed.alert(Rules.DEFAULT.judge(placed(orderId, 0), List.of()), AlertStatus.UNPAID);
      feed.flush();
    }
  }

  @Test
  void checkConnectsToTheDestinationsAndCreatesNothing() {
    String kafka = "{bootstrap-servers: '%s', topic: checked}";
    pipeline.set("live.kafka", kafka.formatted(TestKafka.shared().bootstrapServers()));
    assertThat(pipeline.ok("check").out()).contains("live: its destinations answer");
    assertThatThrownBy(() -> lines("SELECT 1 FROM live_unpaid_alerts"))
        .hasMessageContaining("live_unpaid_alerts");

    pipeline.set(
        "live.jdbc", "{url: '%s', user: paylake, password: secret}".formatted(database.url()));
    var refused = pipeline.run("check");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("live.jdbc").doesNotContain("secret");
  }

  @Test
  void whatRetryingCannotMendFailsAtOnceAndShowsNoSecret() {
    try (FeedWriter feed = FeedWriter.open(pipeline.config())) {
      lines("DROP TABLE live_unpaid_by_user");
      feed.user(start, "ann", 3, false);
      assertThatThrownBy(feed::flush).hasMessageContaining("live_unpaid_by_user");
    }
    pipeline.set(
        "live.jdbc", "{url: '%s', user: paylake, password: secret}".formatted(database.url()));
    assertThatThrownBy(() -> FeedWriter.open(pipeline.config()))
        .isInstanceOf(PaylakeException.class)
        .hasMessageContaining(database.url())
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  private List<String> lines(String sql) {
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      List<String> lines = new ArrayList<>();
      if (statement.execute(sql)) {
        for (var rows = statement.getResultSet(); rows.next(); ) {
          var line = new StringJoiner(",");
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            line.add(rows.getString(column));
          }
          lines.add(line.toString());
        }
      }
      return lines;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
