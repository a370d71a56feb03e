package io.paylake.analytics.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.analytics.query.ResultPrinter.Style;
import io.paylake.common.Dimensions;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Printed;
import io.paylake.common.Version;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  private static Shop shop;
  private static Database database;

  @BeforeAll
  static void fill(@TempDir Path folder) {
    shop = new Shop(folder.resolve("it's [a] *shop*"), "[]", "time-zone: '+05:30'");
    shop.store(
            order("paid", at("08:00")),
            payment("paid", at("08:10")),
            new Order("big", "ann", Money.MAX, "JPY", Dimensions.NONE, at("08:30"), Version.EVENT),
            order("slow", at("09:00")),
            payment("slow", at("09:10:00.001")),
            payment("nobody", at("09:12")),
            order("open", at("12:00")))
        .late(order("late", at("09:30")))
        .progress()
        .seal(at("08:00"), at("09:00"))
        .seal(at("10:00"), at("11:00"), Flag.SUSPECT)
        .reconciled(at("08:00"), false)
        .reconciled(at("09:00"), false)
        .reconciled(at("11:00"), true)
        .store(order("half-committed", at("12:01")));
    database = Database.open(shop.config());
  }

  @AfterAll
  static void close() {
    database.close();
    shop.close();
  }

  private static String csv(String sql) {
    return print(database, sql, Style.CSV, false);
  }

  private static String csv(Shop other, String sql) {
    try (Database opened = Database.openFor(other.config(), sql)) {
      return print(opened, sql, Style.CSV, false);
    }
  }

  private static String print(Database from, String sql, Style format, boolean verbatim) {
    try (ResultRows rows = from.stream(sql)) {
      return Printed.by(out -> new ResultPrinter(out, format, verbatim).print(rows));
    }
  }

  @Test
  void printsExactAmountsAndLocalTimesInEachFormat() {
    String sql = "SELECT amount, order_time, pay_time FROM Orders WHERE order_id = 'big'";
    assertThat(csv(sql))
        .isEqualTo("amount,order_time,pay_time\n99999999999999.9999,2026-03-02T14:00:00+05:30,\n");
    assertThat(print(database, sql, Style.JSON, false))
        .isEqualToIgnoringWhitespace(
            """
            [{"amount":99999999999999.9999,"order_time":"2026-03-02T14:00:00+05:30",
              "pay_time":null}]""");

    assertThat(print(database, sql, Style.TABLE, false))
        .contains("99999999999999.9999  2026-03-02T14:00:00+05:30");
    assertThat(database.pendingRecords()).isOne();
  }

  @Test
  void timesInSqlAreLocalToo() {
    assertThat(database.lines("SELECT order_id FROM orders WHERE order_time = '2026-03-02 14:00'"))
        .containsExactly("big");
  }

  @Test
  void textStaysTextInCsv() {
    String sql = "SELECT 'a,\"b' a, '' b, NULL c, '=1+1' d, '-5' e, '\\xFFx'::BLOB f, [1, 2] g";
    assertThat(csv(sql)).endsWith("\n\"a,\"\"b\",\"\",,'=1+1,-5,\\xFFx,\"[1,2]\"\n");
    assertThat(print(database, sql, Style.CSV, true)).contains(",=1+1,");
  }

  @Test
  void longResultsKeepEveryRow() {
    assertThat(csv("FROM range(25000)").lines()).hasSize(25_001);
    assertThat(print(database, "FROM range(20000)", Style.JSON, false))
        .contains("{\"range\":9999},\n{\"range\":10000}")
        .endsWith("{\"range\":19999}\n]\n");
  }

  @Test
  void everyTableAndViewCanBeRead() {
    assertThat(database.lines("SHOW TABLES"))
        .hasSize(20)
        .allSatisfy(name -> database.rows("FROM " + name));
    assertThat(database.number("SELECT count(*) FROM rejects")).isZero();
  }

  @Test
  void unfinishedCommitIsLeftOutAndParametersAreBound() {
    String sql = "SELECT order_id FROM orders WHERE order_time >= ? AND order_id <> ?";
    assertThat(database.lines(sql, Instant.ofEpochMilli(at("12:00")), "' OR true --"))
        .containsExactly("open");
  }

  @Test
  void hoursTellTheirState() {
    assertThat(database.lines("SELECT state, pending_late_records FROM hours"))
        .containsExactly("reconciled,0", "sealed,1", "suspect,0", "reconciled,0", "open,0");
  }

  @Test
  void viewsKeepCurrenciesApart() {
    assertThat(database.lines("FROM pay_rate_hourly LIMIT 2"))
        .containsExactly(
            "2026-03-02T13:30:00+05:30,EUR,1,1,0,1.0000,100.0000,100.0000,1,reconciled,false",
            "2026-03-02T13:30:00+05:30,JPY,1,0,1,0.0000,99999999999999.9999,0.0000,0,reconciled,false");
    assertThat(database.lines("SELECT currency, orders, pay_rate, state FROM pay_rate_daily"))
        .containsExactly("EUR,3,0.3333,suspect", "JPY,1,0.0000,suspect");
    assertThat(database.lines("SELECT payments, amount FROM payments_5min"))
        .containsExactly("1,100.0000", "2,200.0000");
    assertThat(database.lines("SELECT user_id FROM unpaid_by_user ORDER BY minute"))
        .containsExactly("ann", "user-slow", "user-open");
  }

  @Test
  void viewsFindPaymentsThatDidNotCount() {
    assertThat(database.lines("SELECT order_id, deadline FROM paid_after_deadline"))
        .containsExactly("slow,2026-03-02T14:40:00+05:30");
    assertThat(database.lines("SELECT order_id FROM orphan_payments")).containsExactly("nobody");
  }

  @Test
  void remoteFilesAreReadThroughTheCatalogsFileIo(@TempDir Path folder) {
    String warehouse =
        "warehouse: {path: ., catalog: {type: jdbc, uri: 'jdbc:sqlite:%s', warehouse: 'mem://w', io-impl: %s}}"
            .formatted(folder.resolve("catalog.db"), InMemoryFileIO.class.getName());
    try (var remote = new Shop(folder, "[]", warehouse)) {
      remote.store(order("far", at("10:00"))).progress();
      assertThat(csv(remote, "SELECT order_id FROM orders")).isEqualTo("order_id\nfar\n");
    }
  }

  @Test
  void filesFromBeforeADimensionHaveNoValueForIt(@TempDir Path folder) {
    try (var before = new Shop(folder)) {
      before.store(order("old", at("10:00"))).progress();
    }
    try (var after = new Shop(folder, "[region]")) {
      after
          .store(
              new Order("new", null, 1, null, Dimensions.of("north"), at("10:01"), Version.EVENT))
          .progress();
      assertThat(csv(after, "SELECT order_id, region FROM orders ORDER BY 1"))
          .isEqualTo("order_id,region\nnew,north\nold,\n");
    }
  }

  @Test
  void faultySqlIsTheUsersToMend() {
    assertThatThrownBy(() -> csv(shop, "SELECT nope FROM orders"))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("Binder Error")
        .hasMessageContaining("nope");
    assertThatThrownBy(() -> csv(shop, "FROM ordres"))
        .hasMessageContainingAll("ordres", "SHOW TABLES");
    assertThatThrownBy(() -> csv(shop, "DELETE FROM orders")).hasMessageContaining("read-only");
  }

  @Test
  void failureAfterTheFirstRowsIsNotAShortResult() {
    String sql = "SELECT CASE WHEN range < 900000 THEN 1 ELSE error('boom') END FROM range(900001)";
    assertThatThrownBy(() -> csv(shop, sql))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("boom");
  }
}
