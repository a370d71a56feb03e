package io.paylake.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.query.Database;
import io.paylake.cli.Cli;
import io.paylake.common.config.Config;
import io.paylake.warehouse.LocalFileIO;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchObstacles;
import io.paylake.warehouse.views.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark changes and maintains the tables, and mends what paylake refuses with the statements that
 * paylake prints. {@code .ci/engines} runs it.
 */
class SparkUpkeepSuite {
  private static final String CHANGES =
      """
      ALTER TABLE orders ALTER COLUMN amount TYPE DECIMAL(30, 4);
      ALTER TABLE orders ADD COLUMN note STRING;
      ALTER TABLE orders ADD COLUMN unused STRING;
      UPDATE orders SET note = 'checked' WHERE order_id = 'a';
      ALTER TABLE payments SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.delete.granularity' = 'partition');
      -- So that one delete file covers two data files.
      INSERT INTO payments SELECT * FROM payments WHERE payment_id = 'pc';
      DELETE FROM payments WHERE payment_id IN ('pb', 'pc');
      ALTER TABLE rejects DROP PARTITION FIELD days(written_at);
      ALTER TABLE rejects ADD PARTITION FIELD days(event_time);
      """;
  private static final String MAINTENANCE =
      """
      ALTER TABLE rejects DROP PARTITION FIELD days(event_time);
      ALTER TABLE rejects ADD PARTITION FIELD days(written_at);
      CALL system.rewrite_data_files(table => 'paylake.paylake.orders', options => map('rewrite-all', 'true'));
      CALL system.rewrite_data_files(table => 'paylake.paylake.order_metrics', options => map('rewrite-all', 'true'));
      CALL system.rewrite_data_files(table => 'paylake.paylake.late_records', options => map('rewrite-all', 'true'));
      CALL system.rewrite_manifests(table => 'paylake.paylake.orders');
      CALL system.expire_snapshots(table => 'paylake.paylake.orders', older_than => TIMESTAMP '2100-01-01 00:00:00');
      CALL system.compute_partition_stats(table => 'paylake.paylake.order_metrics');
      """;
  private static final String ROWS =
      "SELECT order_id, amount, paid_in_time FROM orders ORDER BY order_id";

  @TempDir Path folder;
  private Path config;

  @Test
  void eachChangeIsHandledOrRefusedWithAWayOutThatWorks() throws Exception {
    config =
        Files.writeString(
            folder.resolve("paylake.yaml"),
            "orders: {files: orders.csv}\npayments: {files: payments.csv}\nwarehouse: {path: warehouse}\n");
    write(
        "a,2026-03-02 10:00:00,12.5\nb,2026-03-02 10:00:00,7",
        "a,pa,2026-03-02 10:01:00\nb,pb,2026-03-02 10:01:00\nc,pc,2026-03-02 10:02:00");
    Cli.ok("load", "-c", config);
    String ddl =
        Cli.ok("ddl", "-c", config, "--engine", "spark")
            .out()
            .replaceAll("(?s)CREATE [A-Z ]*VIEW.*", "");

    spark(ddl + CHANGES);

    for (String command : List.of("reconcile", "load", "run")) {
      Cli.Result refused = Cli.run(command, "-c", config);
      assertThat(refused.status()).as(command).isOne();
      assertThat(refused.err()).contains("rejects is partitioned by day(event_time)");
    }
    assertThat(Cli.run("query", "-c", config, "FROM payments").err()).contains("delete files");
    List<String> obstacles = obstacles();
    assertThat(obstacles).hasSize(3);

    spark(
        ddl
            + statementIn(obstacles.get(0), "ALTER TABLE.*\\w")
            + statementIn(obstacles.get(1), "CALL.*")
            + MAINTENANCE);

    assertThat(obstacles()).isEmpty();
    Path statistics = agedStatistics();
    write("d,2026-03-02 10:30:00,99", "d,pd,2026-03-02 10:31:00");
    Cli.ok("load", "-c", config);
    List<String> expected = List.of("a,12.5000,true", "b,7.0000,false", "d,99.0000,true");
    try (Database database = Database.open(Config.load(config))) {
      assertThat(database.lines(ROWS)).isEqualTo(expected);
    }
    assertThat(spark(ddl + ROWS)).isEqualTo(expected);
    assertThat(statistics).exists();
    assertThat(Cli.run("verify", "-c", config).out())
        .contains("payments has 2 rows, but 0 were stored, 4 inserted");
    Cli.ok("reconcile", "-c", config, "--accept-loss");
    Cli.ok("verify", "-c", config);
  }

  private void write(String orders, String payments) throws IOException {
    Files.writeString(folder.resolve("orders.csv"), "order_id,order_time,amount\n" + orders + "\n");
    Files.writeString(
        folder.resolve("payments.csv"), "order_id,payment_id,pay_time\n" + payments + "\n");
  }

  private List<String> spark(String script) throws Exception {
    return new EngineProcess(Dialect.SPARK, folder)
        .run(
            script,
            "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
  }

  private List<String> obstacles() {
    try (Warehouse warehouse = Warehouse.open(Config.load(config))) {
      return BatchObstacles.in(warehouse, System.currentTimeMillis());
    }
  }

  /** Makes Spark's statistics file old enough to be taken for an orphan. */
  private Path agedStatistics() throws IOException {
    try (Warehouse warehouse = Warehouse.open(Config.load(config))) {
      Path file =
          LocalFileIO.pathOf(
              warehouse.metrics().iceberg().partitionStatisticsFiles().get(0).path());
      return Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
  }

  private static String statementIn(String message, String form) {
    return Pattern.compile(form).matcher(message).results().findFirst().orElseThrow().group()
        + ";\n";
  }
}
