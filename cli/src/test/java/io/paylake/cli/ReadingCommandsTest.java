package io.paylake.cli;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.common.Times;
import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.warehouse.HourSpan;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.stream.StreamHeartbeat;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options, output streams and exit statuses of the commands that read a warehouse. */
class ReadingCommandsTest {
  private static final String IDS = "SELECT order_id FROM orders ORDER BY 1";
  private static Shop shop;

  @BeforeAll
  static void fill(@TempDir Path folder) {
    shop = new Shop(folder, "[region]", "time-zone: Europe/Berlin");
    shop.store(
            order("before", at("07:59:59.999")),
            order("first", at("08:00")),
            order("last", at("08:59:59.999")),
            order("after", at("09:00")))
        .late(order("late", at("09:30")))
        .progress()
        .seal(at("07:00"), at("09:00"))
        .reconciled(at("08:00"), false);
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  private static String csv(String sql, String... options) {
    Cli.Result result =
        Cli.on(
            shop,
            "query",
            Stream.concat(Stream.of(sql, "--format=csv"), Stream.of(options)).toArray());
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  @Test
  void queryPrintsInEachFormatAndNotesWhatIsPending() {
    Cli.Result table = Cli.on(shop, "query", IDS);

    assertThat(table.out()).contains("order_id", "first");
    assertThat(table.err()).contains("1 late record is not in these figures");
    assertThat(Cli.on(shop, "query", IDS, "--format", "json").out())
        .contains("{\"order_id\":\"first\"}");
    assertThat(csv("SELECT '=1+1' d")).isEqualTo("d\n'=1+1\n");
    assertThat(csv("SELECT '=1+1' d", "--verbatim")).isEqualTo("d\n=1+1\n");
  }

  @Test
  void queryReadsTimesInTheConfiguredZone() {
    assertThat(csv(IDS, "--from", "2026-03-02T09:00", "--to", "2026-03-02T09:00Z"))
        .isEqualTo("order_id\nfirst\nlast\n");
    assertThat(csv(IDS, "--as-of", "2020-01-01")).isEqualTo("order_id\n");
    assertThat(csv(IDS, "--as-of", "2099-01-01").lines()).hasSize(5);
    assertThat(csv(IDS, "--as-of", Times.format(System.currentTimeMillis())).lines()).hasSize(5);
    assertThat(Cli.on(shop, "query", IDS, "--from", "noon").err()).contains("--from is \"noon\"");
    assertThat(Cli.on(shop, "query", IDS, "--from", "2026-03-02", "--to", "2026-03-01").status())
        .isEqualTo(2);
  }

  @Test
  void faultySqlIsWrongUsage() {
    Cli.Result result = Cli.on(shop, "query", "SELECT nope FROM orders");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).startsWith("Binder Error").contains("nope").doesNotContain("\tat ");
  }

  @Test
  void reportTakesADayAndADimension() {
    Cli.Result report = Cli.on(shop, "report", "--day", "2026-03-02", "--by", "region");

    assertThat(report.out()).startsWith("2026-03-02").containsPattern("\\(none\\) +4 ");
    assertThat(report.err()).contains("1 late record is not");
    assertThat(Cli.on(shop, "report", "--day", "2026-02-30").status()).isEqualTo(2);
  }

  @Test
  void explainFailsForAnUnknownOrder() {
    assertThat(Cli.on(shop, "explain", "first").out()).contains("was not paid in time");
    assertThat(Cli.on(shop, "explain", "nobody").status()).isEqualTo(1);
  }

  @Test
  void ddlKeepsWarningsApartFromTheScript() {
    Cli.Result trino = Cli.on(shop, "ddl", "--engine", "trino");

    assertThat(trino.out()).contains("VIEW \"hours\"");
    assertThat(trino.err()).contains("http://127.0.0.1:8610/iceberg", "paylake dashboard");
  }

  @Test
  void dashboardFailsOnAPortInUse() {
    try (var first = Dashboard.start(shop.config(), 0, Diagnosis::healthOf)) {
      Cli.Result result = Cli.on(shop, "dashboard", "--port", first.address().getPort());

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("Choose another with --port");
    }
  }

  @Test
  void statusExitsWithZeroOnlyWhileTheStreamIsHealthy(@TempDir Path folder) {
    try (var other = new Shop(folder)) {
      other.progress().heartbeat(new StreamHeartbeat("here", "-", 0));
      assertThat(Cli.on(other, "status").status()).isEqualTo(1);

      var heartbeat = new StreamHeartbeat("here", "-", System.currentTimeMillis() + Times.HOUR);
      other.heartbeat(heartbeat);
      assertThat(Cli.on(other, "status").status()).isZero();
    }
  }

  @Test
  void verifyPrintsItsNotesAndFailsOnABreach(@TempDir Path folder) {
    try (var other = new Shop(folder)) {
      other
          .store(order("a", at("10:59")), order("open", at("11:30")))
          .progress()
          .seal(at("10:00"), at("10:00"))
          .reconciled(at("10:00"), false);
      try (var lock = BatchLock.acquire(other.warehouse(), System.currentTimeMillis())) {
        Rollback.mark(other.warehouse(), lock, HourSpan.ALL);
      }

      Cli.Result kept = Cli.on(other, "verify");
      assertThat(kept.out())
          .contains("1 of 2 orders", "keeps its promises")
          .doesNotContain("FAILED");
      assertThat(kept.err()).contains("run-1 has not finished");
      assertThat(kept.status()).isZero();

      other.store(payment("a", at("11:09"))).progress();
      Cli.Result broken = Cli.on(other, "verify");
      assertThat(broken.out()).containsOnlyOnce("FAILED  ").contains("order_id=a");
      assertThat(broken.status()).isEqualTo(1);
      assertThat(Cli.on(other, "verify", "--from", "2026-03-02T11:00").status()).isZero();
    }
  }
}
