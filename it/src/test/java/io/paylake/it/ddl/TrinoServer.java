package io.paylake.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The Trino that {@code .ci/trino} has installed, on loopback, with one session. */
final class TrinoServer implements AutoCloseable {
  private static final Path HOME = Path.of("../target/trino/opt/trino-server").toAbsolutePath();
  private static final String CONFIG =
      """
      node.environment=test
      node.bind-ip=127.0.0.1
      node.internal-address=127.0.0.1
      http-server.http.port=%1$d
      http-server.log.enabled=false
      discovery.uri=http://127.0.0.1:%1$d
      catalog.management=dynamic
      catalog.store=memory
      """;

  private final Process process;
  private final Connection session;

  TrinoServer(Path parent) throws IOException, SQLException {
    Path folder = parent.resolve("trino");
    Path plugins = Files.createDirectories(folder.resolve("plugin"));
    for (String plugin : List.of("iceberg", "memory")) {
      Files.createSymbolicLink(plugins.resolve(plugin), HOME.resolve("plugin").resolve(plugin));
    }
    int port;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Path config = Files.writeString(folder.resolve("config.properties"), CONFIG.formatted(port));
    Path log = folder.resolve("server.log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=" + config,
                "-cp",
                HOME.resolve("lib") + "/*",
                "io.trino.server.TrinoServer")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Eventually.await(() -> assertThat(log).content().contains("SERVER STARTED"));
    session = DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port, "analyst", null);
  }

  /** Returns the rows of the script's queries. */
  List<String> run(String script) throws SQLException {
    List<String> lines = new ArrayList<>();
    for (String sql : script.strip().split(";\n|;$", 0)) {
      try (var statement = session.createStatement()) {
        if (statement.execute(sql)) {
          addRows(statement.getResultSet(), lines);
        }
      } catch (SQLException e) {
        throw new SQLException(sql, e);
      }
    }
    return lines;
  }

  private static void addRows(ResultSet rows, List<String> lines) throws SQLException {
    while (rows.next()) {
      var line = new StringJoiner(",");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        line.add(rows.getString(column));
      }
      lines.add(line.toString());
    }
  }

  @Override
  public void close() throws SQLException {
    try (session) {
      process.destroyForcibly().onExit().join();
    }
  }
}
