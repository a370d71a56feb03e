package io.paylake.bench;

import io.paylake.cli.Paylake;
import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Reads a job's committed tables, to check its answer. A row is its values, joined by commas. */
public final class Sql {
  private static final String PEER = "peer";

  private Sql() {}

  /** Runs {@code paylake query} in this JVM. */
  public static List<String> onPaylake(Path config, String sql) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] args = {"query", "-c", config.toString(), "--format", "csv", sql};
    if (Paylake.execute(new PrintWriter(out), new PrintWriter(err), args) != 0) {
      throw new PaylakeException("A query failed: " + err);
    }
    return out.toString().lines().skip(1).toList();
  }

  /** Fails unless {@code paylake query} gives these rows. */
  public static void require(Path config, String sql, List<String> expected) {
    List<String> rows = onPaylake(config, sql);
    if (!rows.equals(expected)) {
      throw new PaylakeException(
          "The warehouse of %s is wrong: %s instead of %s for%n%s"
              .formatted(config, rows, expected, sql));
    }
  }

  /** Runs a query on the tables that a peer made through its {@code PeerCatalog}. */
  public static List<String> onPeer(Path warehouse, String sql) {
    try (var catalog = new JdbcCatalog();
        Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      catalog.setConf(new Configuration());
      String uri = "jdbc:sqlite:" + warehouse.resolve("catalog.db");
      catalog.initialize(PEER, Map.of("uri", uri, "warehouse", warehouse.toString()));
      for (TableIdentifier name : catalog.listTables(Namespace.of(PEER))) {
        String files = files(catalog.loadTable(name));
        statement.execute("CREATE VIEW " + name.name() + " AS FROM read_parquet(" + files + ")");
      }
      try (ResultSet result = statement.executeQuery(sql)) {
        return rows(result);
      }
    } catch (SQLException | IOException e) {
      throw new PaylakeException("The tables in " + warehouse + " cannot be read: " + e, e);
    }
  }

  private static String files(Table table) throws IOException {
    var list = new StringJoiner(", ", "[", "]");
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> list.add("'" + task.file().location().replace("'", "''") + "'"));
    }
    return list.toString();
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      var row = new StringJoiner(",");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(Objects.requireNonNullElse(result.getString(column), ""));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
