package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import com.sun.net.httpserver.HttpServer;
import io.paylake.cli.Logs;
import io.paylake.common.Eventually;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.Outages;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.it.Pipeline;
import io.paylake.it.TestDatabase;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A catalog or the feed's database stops answering, with its sockets open. */
@Tag("slow")
@Timeout(180)
class SilentServerTest {
  @TempDir Path folder;

  private static SilentProxy before(TestDatabase database) throws IOException {
    return new SilentProxy(URI.create(database.url().substring("jdbc:".length())).getPort());
  }

  private static String through(SilentProxy proxy, TestDatabase database) {
    return database.url().replaceFirst(":\\d+/", ":" + proxy.port() + "/")
        + "?sslmode=disable&prepareThreshold=0";
  }

  private Pipeline onCatalog(String url, TestDatabase database, String more) {
    return Pipeline.onFiles(folder)
        .set(
            "warehouse.catalog",
            "{type: jdbc, uri: '%s', jdbc.user: %s, jdbc.password: %s%s}"
                .formatted(url, database.user(), database.password(), more));
  }

  @Test
  void aPostgresCatalogHasTimeoutsByDefault() throws Exception {
    var database = TestDatabase.postgres();
    try (var warehouse =
        Warehouse.openForWriting(onCatalog(database.url(), database, "").config())) {
      assertThat(warehouse.catalog())
          .extracting("catalogProperties", MAP)
          .containsEntry("jdbc.socketTimeout", "60")
          .containsEntry("jdbc.connectTimeout", "10");
    }
  }

  @Test
  void theStreamTimesOutOnASilentCatalogAndGoesOnWhenItAnswers() throws Exception {
    var database = TestDatabase.postgres();
    var err = new StringWriter();
    try (var proxy = before(database);
        var logs = Logs.open(new PrintWriter(err))) {
      var pipeline = onCatalog(through(proxy, database), database, ", jdbc.socketTimeout: 1");
      var trade = new Trade(pipeline).until("09:30");
      try (var run = pipeline.start()) {
        trade.awaitRead();
        proxy.fallSilent();
        Eventually.await(
            () -> assertThat(err.toString()).contains("does not take the commit", "timed out"));
        // Longer than the tries that a failure gets if it cannot heal.
        Brake.pause(6_000);
        proxy.speak();
        trade.until("10:30").awaitRead();
        Pipeline.stop(run);
      }
      assertThat(err.toString()).contains("takes commits again");
      trade.finishExactly();
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostDoesNotPassForAConflict() throws Exception {
    var database = TestDatabase.postgres();
    try (var proxy = before(database);
        var warehouse =
            Warehouse.openForWriting(
                onCatalog(through(proxy, database), database, ", jdbc.socketTimeout: 1")
                    .config())) {
      var orders = warehouse.orders();
      // As a batch run does, this commit refuses to go over any that came since it began.
      var commit =
          orders
              .iceberg()
              .newOverwrite()
              .overwriteByRowFilter(Expressions.alwaysTrue())
              .validateNoConflictingData();
      orders
          .write(new NaiveAnswer(List.of(order("o1", at("10:00")))).verdicts())
          .forEach(commit::addFile);
      proxy.loseTheAnswerTo("UPDATE iceberg_tables");

      assertThatThrownBy(commit::commit)
          .isNotInstanceOf(CleanableFailure.class)
          .matches(Outages::canHeal);
      assertThat(orders.refresh().rows()).hasSize(1);
    }
  }

  @Test
  void theFeedTimesOutOnASilentDatabaseAndSendsTheBatchAgain() throws Exception {
    var database = TestDatabase.postgres();
    try (var proxy = before(database)) {
      var pipeline =
          Pipeline.onFiles(folder)
              .set(
                  "live.jdbc",
                  "{url: '%s', properties: {user: %s, password: %s, socketTimeout: 1}}"
                      .formatted(through(proxy, database), database.user(), database.password()));
      try (var feed = FeedWriter.open(pipeline.config())) {
        proxy.loseTheAnswerTo("INSERT");
        feed.user(at("10:00"), "u1", 3, true);
        feed.flush();
      }
      assertThat(proxy.hasLostIt()).isTrue();
    }
    try (var connection = database.connect();
        var statement = connection.createStatement();
        var rows = statement.executeQuery("SELECT sum(unpaid_orders) FROM live_unpaid_by_user")) {
      rows.next();
      assertThat(rows.getInt(1)).isEqualTo(3);
    }
  }

  @Test
  void aSilentRestCatalogTimesOutAsAnOutage() throws Exception {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> openRest(silent.getLocalPort())).matches(Outages::canHeal);
    }
  }

  @Test
  void aRestCatalogThatForbidsIsNoOutage() throws Exception {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    server.start();
    try {
      assertThatThrownBy(() -> openRest(server.getAddress().getPort()))
          .hasMessageContaining("Forbidden")
          .matches(failure -> !Outages.canHeal(failure));
    } finally {
      server.stop(0);
    }
  }

  private void openRest(int port) {
    Warehouse.open(
            Pipeline.onFiles(folder)
                .set(
                    "warehouse.catalog",
                    "{type: rest, uri: 'http://127.0.0.1:%d', rest.client.socket-timeout-ms: 1000}"
                        .formatted(port))
                .config())
        .close();
  }
}
