package io.paylake.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.analytics.query.Database;
import io.paylake.cli.Cli;
import io.paylake.common.config.Config;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.OtherEngine;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A data file of the second of three days is lost, and there is no backup. */
@Tag("slow")
class LostDayTest {
  private static final String ORDERS = "order_id,order_time,amount";
  private static final String DAYS =
      "SELECT day(order_date), orders, paid_orders FROM pay_rate_daily";
  private static final Pattern RESTATE =
      Pattern.compile("paylake (restate --from \\S+ --to [^\"]+)");

  @TempDir Path folder;
  private CsvShop shop;

  @BeforeEach
  void load() throws IOException {
    shop = new CsvShop(folder).configure("orders: {files: orders}\npayments: {files: payments}");
    shop.write(
        "orders/march.csv",
        ORDERS,
        Stream.of(2, 3, 4).flatMap(day -> Stream.of(order("a", day), order("b", day))));
    shop.write(
        "payments/march.csv",
        "order_id,pay_time",
        Stream.of(2, 3, 4).map(day -> "a%d,2026-03-0%1$d 10:01:00".formatted(day)));
    shop.ok("load");
  }

  @ParameterizedTest
  @CsvSource({"orders, false", "orders, true", "payments, false"})
  void otherDaysGoOnAndTheRestateThatIsNamedRebuildsIt(String table, boolean zeroed)
      throws IOException {
    Path file = lose(table, zeroed);
    Path more = shop.write("orders/more.csv", ORDERS, Stream.of(order("c", 2), order("c", 3)));

    Cli.Result load = shop.run("load", "--orders", more);

    assertThat(load.status()).isOne();
    assertThat(load.err()).contains(file.toString());
    assertThat(shop.lines("SELECT day(hour), state FROM hours WHERE hour(hour) = 10"))
        .containsExactly("2,reconciled", "3,sealed", "4,reconciled");
    Cli.Result query = shop.run("query", "FROM " + table);
    assertThat(query.status()).isOne();
    assertThat(query.err()).contains(file.getFileName().toString(), "paylake restate");

    shop.ok(
        (Object[])
            RESTATE.matcher(load.err()).results().findFirst().orElseThrow().group(1).split(" "));

    assertThat(shop.lines(DAYS)).containsExactly("2,3,1", "3,3,1", "4,2,1");
    shop.ok("reconcile");
    shop.ok("verify");
  }

  @Test
  void verifyFindsAFlippedBitThatChangesNoFigureAndTheRestateThatItNamesMendsIt()
      throws IOException {
    Path file = fileOf("payments");
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("export")] ^= 1;
    Files.write(file, bytes);

    Cli.Result verify = shop.run("verify");

    assertThat(verify.status()).isOne();
    assertThat(verify.out()).contains(file + " of payments is damaged");
    shop.ok(
        (Object[])
            RESTATE.matcher(verify.out()).results().findFirst().orElseThrow().group(1).split(" "));
    shop.ok("verify");
    assertThat(shop.lines(DAYS)).containsExactly("2,2,1", "3,2,1", "4,2,1");
  }

  @Test
  void restateRefusesASourceThatLacksTheDayAndAcceptingTheLossEndsTheFailures() throws IOException {
    lose("orders", false);
    shop.write("orders/march.csv", ORDERS, Stream.of(order("a", 3)));

    assertThat(shop.run("restate", "--from", "2026-03-03", "--to", "2026-03-04").err())
        .contains("gives 1 orders for the hours of a lost file, which had 2");
    assertThat(shop.run("erase", "--user", "ann").err()).contains("Nothing was erased");
    Cli.Result accepted = shop.ok("reconcile", "--accept-loss");

    assertThat(accepted.out() + accepted.err()).contains("given up with it: 2", "written off: 2");
    assertThat(shop.lines(DAYS)).containsExactly("2,2,1", "4,2,1");
    assertThat(shop.lines("SELECT sum(orders) FROM order_metrics")).containsExactly("4");
    shop.ok("verify");
  }

  @Test
  void restateReadsLostLateRecordsAgain() throws IOException {
    shop.write("orders/more.csv", ORDERS, Stream.of(order("c", 3)));
    shop.ok("run", "--once");
    Path file;
    try (Warehouse warehouse = Warehouse.open(Config.load(shop.config()))) {
      file =
          LocalFileIO.pathOf(
              warehouse.lateRecords().files(Expressions.isNull("applied_by")).get(0).location());
    }
    Files.delete(file);

    String refusal = shop.run("reconcile").err();
    shop.ok(
        (Object[])
            RESTATE.matcher(refusal).results().findFirst().orElseThrow().group(1).split(" "));

    assertThat(refusal).contains(file.toString());
    shop.ok("reconcile");
    assertThat(shop.lines(DAYS)).containsExactly("2,2,1", "3,3,1", "4,2,1");
    shop.ok("verify");
  }

  @Test
  void aReportThatNamesTheFaultsCanStillReadTheHours() throws IOException {
    lose("order_metrics", false);
    Config config = Config.load(shop.config());
    try (Warehouse warehouse = Warehouse.open(config)) {
      new OtherEngine(warehouse.seals()).addDeleteFile();
    }

    try (Database database = Database.open(config)) {
      assertThatThrownBy(() -> database.rows("FROM hours")).hasMessageContaining("is missing");
      database.tolerateFaults();
      assertThat(database.number("SELECT count(*) FROM hours")).isEqualTo(49);
    }
  }

  private Path lose(String table, boolean zeroed) throws IOException {
    Path file = fileOf(table);
    if (zeroed) {
      return Files.write(file, new byte[(int) Files.size(file)]);
    }
    Files.delete(file);
    return file;
  }

  private Path fileOf(String table) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse/paylake").resolve(table))) {
      return files
          .filter(path -> path.toString().matches(".*=2026-03-03/.*parquet"))
          .findFirst()
          .orElseThrow();
    }
  }

  private static String order(String id, int day) {
    return "%s%d,2026-03-0%2$d 10:00:00,5".formatted(id, day);
  }
}
