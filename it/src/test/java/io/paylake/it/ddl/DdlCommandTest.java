package io.paylake.it.ddl;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.config.Config;
import io.paylake.it.Cli;
import io.paylake.it.Shop;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.View;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DdlCommandTest {
  @TempDir Path folder;

  @Test
  void aBareDuckDbSeesWhatQuerySees() throws Exception {
    try (var shop = new Shop(folder.resolve("it's 100% [a] shop"), "[]", "time-zone: '+05:30'");
        var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      shop.store(order("a", at("08:00")), payment("a", at("08:01")), order("b", at("18:40")))
          .store(payment("b", at("18:55")), payment("nobody", at("09:00")))
          .late(order("c", at("08:30")))
          .progress()
          .seal(at("08:00"), at("17:00"));
      statement.execute("SET autoinstall_known_extensions = false");
      statement.execute(shop.run("ddl", "--engine", "duckdb").out());
      for (String name :
          Stream.concat(
                  Stream.of(TableName.values()).map(TableName::label),
                  Stream.of(View.values()).map(View::label))
              .toList()) {
        String sql =
            "SELECT count(*) || ' ' || md5(concat(string_agg(t::TEXT ORDER BY t::TEXT))) FROM %s t";
        try (var rows = statement.executeQuery(sql.formatted(name))) {
          rows.next();
          assertThat(shop.run("query", sql.formatted(name), "--format", "csv").out().lines())
              .as(name)
              .contains(rows.getString(1));
        }
      }
    }
  }

  @Test
  void noScriptHoldsASecret() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("paylake.yaml"),
            """
            orders:
              kafka:
                bootstrap-servers: localhost:9092
                topic: orders
                properties: {sasl.mechanism: PLAIN, sasl.jaas.config: hunter2, odd.key: hunter2}
            payments: {files: payments.parquet}
            warehouse:
              path: tables
              catalog: {type: jdbc, uri: "jdbc:sqlite:%s/c.db?password=hunter2", jdbc.password: hunter2}
            """
                .formatted(folder));
    Warehouse.openForWriting(Config.load(file)).close();
    for (String engine : List.of("spark", "flink", "trino", "duckdb")) {
      assertThat(Cli.ok("ddl", "-c", file, "--engine", engine).toString())
          .contains("pay_rate_daily")
          .doesNotContain("hunter2");
    }
    Cli.Result flink = Cli.ok("ddl", "-c", file, "--engine", "flink");
    assertThat(flink.out())
        .contains("'properties.sasl.mechanism' = 'PLAIN'", "'jdbc.password' = '<fill in>'")
        .contains("AS paylake_time - INTERVAL '0 00:00:05.001'", "idle-timeout' = '30000 ms'");
    assertThat(flink.err())
        .contains("jdbc.password, uri.", "odd.key, sasl.jaas.config.", "no payments_input");
  }

  @Test
  void saysThatTrinoCannotOpenTheEmbeddedCatalog() {
    try (var shop = new Shop(folder)) {
      Cli.Result trino = shop.run("ddl", "--engine", "trino");
      assertThat(trino.err()).contains("SQLite");
      assertThat(trino.out()).doesNotContain("CREATE CATALOG").contains("VIEW \"hours\"");
    }
  }
}
