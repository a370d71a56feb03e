package io.paylake.analytics.query;

import static io.paylake.warehouse.views.Dialect.DUCKDB;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.views.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.duckdb.DuckDBDriver;

/** An in-memory DuckDB that downloads nothing and spills into a folder of its own. */
public final class DuckDb implements AutoCloseable {
  private static final Pattern NOT_THE_STATEMENT =
      Pattern.compile("(IO|Out of Memory|INTERNAL|FATAL) Error.*|.*\\.parquet.*", Pattern.DOTALL);
  private static final Pattern DRIVER_PREAMBLE =
      Pattern.compile("(?s).*closed pending query result\\s*Error: ");
  private static final Instant RECENT_PAST = Instant.parse("2016-01-01T00:00:00Z");

  private final Connection connection;
  private final Path scratch;
  private ZoneId zone = ZoneOffset.UTC;
  private boolean inTransaction;

  private DuckDb(Connection connection, Path scratch) {
    this.connection = connection;
    this.scratch = scratch;
  }

  static void loadDriver() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  static DuckDb start(ZoneId zone) {
    try {
      Path scratch = Files.createTempDirectory("paylake-query");
      var options = new Properties();
      options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
      options.setProperty("autoinstall_known_extensions", "false");
      options.setProperty("autoload_known_extensions", "false");
      options.setProperty("temp_directory", scratch.resolve("spill").toString());
      var engine = new DuckDb(new DuckDBDriver().connect("jdbc:duckdb:", options), scratch);
      engine.useZone(zone);
      engine.run(View.MACROS).close();
      return engine;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** SQL engines take no bare offset, so this finds a zone that keeps to it all year. */
  public static String namedZone(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    if (offset.equals(ZoneOffset.UTC)) {
      return "UTC";
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> keepsTo(ZoneId.of(id).getRules(), offset))
        .min(Comparator.comparing((String id) -> !id.startsWith("Etc/")).thenComparing(id -> id))
        .orElse("UTC");
  }

  private static boolean keepsTo(ZoneRules rules, ZoneOffset offset) {
    return rules.getOffset(RECENT_PAST).equals(offset) && rules.nextTransition(RECENT_PAST) == null;
  }

  void useZone(ZoneId next) {
    run("SET TimeZone = " + DUCKDB.text(namedZone(next))).close();
    zone = next;
  }

  /** Runs a statement in a transaction of its own, which lasts until the next one. */
  ResultRows run(String sql, Object... parameters) {
    try {
      if (inTransaction) {
        // Committing a transaction that has failed rolls it back.
        execute("COMMIT");
      }
      execute("BEGIN");
      inTransaction = true;
      PreparedStatement statement = prepare(sql, parameters);
      ResultSet results = statement.execute() ? statement.getResultSet() : null;
      return new ResultRows(statement, results, zone, () -> requireComplete(sql, parameters));
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * The driver ends a streamed result without a word when the statement fails midway. The failed
   * transaction gives that away, and running the statement again without its rows gives the reason.
   */
  private void requireComplete(String sql, Object... parameters) {
    try {
      execute("SELECT 1");
    } catch (SQLException aborted) {
      run("EXPLAIN ANALYZE " + sql, parameters).close();
      throw new PaylakeException("The statement failed midway, so its result is incomplete.");
    }
  }

  private void execute(String sql) throws SQLException {
    try (PreparedStatement statement = prepare(sql)) {
      statement.execute();
    }
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int index = 0; index < parameters.length; index++) {
      Object value = parameters[index];
      statement.setObject(
          index + 1, value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value);
    }
    return statement;
  }

  /** Tells a fault in the statement from one in the files or the machine. */
  static PaylakeException failure(SQLException e) {
    String message =
        DRIVER_PREAMBLE.matcher(Objects.toString(e.getMessage(), "")).replaceFirst("").strip();
    if (NOT_THE_STATEMENT.matcher(message).matches()) {
      String advice =
          message.contains(".parquet") && !message.startsWith("IO Error")
              ? "\nIf the file is damaged, put it back from a backup, or have \"paylake restate --from DAY --to NEXT-DAY\" read its day again."
              : "";
      return new PaylakeException("The tables could not be read. " + message + advice, e);
    }
    if (message.matches("(?s)Binder Error: Can only \\w+ (from )?base table.*")) {
      return new ConfigException(
          "The tables are read-only here. To remove orders, use \"paylake delete\".");
    }
    boolean unknownTable = message.startsWith("Catalog Error: Table");
    return new ConfigException(
        unknownTable
            ? message.replaceFirst("\nDid you mean.*", "")
                + "\n\"SHOW TABLES\" lists the tables and views."
            : message);
  }

  @Override
  public void close() {
    try {
      connection.close();
      PathUtils.deleteDirectory(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
