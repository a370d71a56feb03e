package io.paylake.analytics.ddl;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.views.Dialect;
import io.paylake.warehouse.views.View;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DdlTest {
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
      statement.execute(Ddl.of(shop.config(), Dialect.DUCKDB, null).toString());
      for (String name :
          Stream.concat(
                  Stream.of(TableName.values()).map(TableName::label),
                  Stream.of(View.values()).map(View::label))
              .toList()) {
        String sql =
            "SELECT count(*) || ' ' || md5(concat(string_agg(t::TEXT ORDER BY t::TEXT))) FROM %s t";
        try (var rows = statement.executeQuery(sql.formatted(name));
            var database = Database.openFor(shop.config(), sql.formatted(name))) {
          rows.next();
          assertThat(database.lines(sql.formatted(name))).as(name).contains(rows.getString(1));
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
    for (Dialect engine : Dialect.values()) {
      Script script = Ddl.of(Config.load(file), engine, null);
      assertThat(script + "\n" + script.warnings())
          .contains("pay_rate_daily")
          .doesNotContain("hunter2");
    }
    Script flink = Ddl.of(Config.load(file), Dialect.FLINK, null);
    assertThat(flink.toString())
        .contains("'properties.sasl.mechanism' = 'PLAIN'", "'jdbc.password' = '<fill in>'")
        .contains("AS paylake_time - INTERVAL '0 00:00:05.001'", "idle-timeout' = '30000 ms'");
    assertThat(flink.warnings().toString())
        .contains("jdbc.password, uri.", "odd.key, sasl.jaas.config.", "no payments_input");
  }

  @Test
  void theListOfFilesSaysFirstThatItIsASnapshot() {
    try (var shop = new Shop(folder)) {
      Script files = Ddl.of(shop.config(), Dialect.DUCKDB, null);
      Script live = Ddl.of(shop.config(), Dialect.DUCKDB, URI.create("http://localhost:9/"));

      assertThat(files.toString()).startsWith("-- This is a snapshot");
      assertThat(files.warnings().toString()).contains("This is a snapshot", "--dashboard");
      assertThat(live.toString())
          .contains("ENDPOINT 'http://localhost:9/iceberg'")
          .doesNotContain("snapshot", "read_parquet");
    }
  }
}
