package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.paylake.common.Eventually;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * An empty database on a real server, which starts on first use and ends with the JVM. Without the
 * server's programs, which {@code .ci/databases} installs, a test is skipped, or fails in CI.
 */
public record TestDatabase(String url, String user, String password) {
  private static final String USER = "paylake";
  private static final String PASSWORD = "password-of-the-test";
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static String postgresServer;
  private static String mariadbServer;

  public static synchronized TestDatabase postgres() throws Exception {
    if (postgresServer == null) {
      postgresServer = startPostgres();
    }
    return create(postgresServer, "postgres");
  }

  public static synchronized TestDatabase mariadb() throws Exception {
    if (mariadbServer == null) {
      mariadbServer = startMariadb();
    }
    return create(mariadbServer, "");
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  private static TestDatabase create(String server, String existing) throws SQLException {
    var admin = new TestDatabase(server + existing, USER, PASSWORD);
    Eventually.await(
        () -> {
          try {
            admin.connect().close();
          } catch (SQLException e) {
            throw new AssertionError(e);
          }
        });
    String name = "test_" + DATABASES.incrementAndGet();
    try (Connection connection = admin.connect();
        var statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return new TestDatabase(server + name, USER, PASSWORD);
  }

  private static String startPostgres() throws Exception {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    Path bin =
        Stream.of(versions == null ? new File[0] : versions)
            .map(version -> version.toPath().resolve("bin"))
            .filter(programs -> Files.exists(programs.resolve("initdb")))
            .max(Comparator.naturalOrder())
            .orElse(Path.of("/usr/bin"));
    require(bin.resolve("initdb"));
    var server = Server.owned("postgres");
    Files.writeString(server.folder.resolve("password"), PASSWORD);
    server.run(
        bin + "/initdb -D data -U " + USER + " --pwfile=password -A scram-sha-256 -E UTF8",
        "--locale=C --no-sync");
    int port = freePort();
    server.serve(
        bin + "/postgres -D data -F -h 127.0.0.1 -p " + port,
        "-c wal_level=logical -k " + server.folder);
    return "jdbc:postgresql://127.0.0.1:" + port + "/";
  }

  private static String startMariadb() throws Exception {
    require(Path.of("/usr/sbin/mariadbd"));
    var server = Server.owned("mysql");
    Files.writeString(
        server.folder.resolve("init.sql"),
        "GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s';%n".formatted(USER, PASSWORD));
    String options =
        "--no-defaults --datadir=%s/data --innodb-log-file-size=8M".formatted(server.folder)
            + " --innodb-flush-log-at-trx-commit=0 --skip-name-resolve";
    server.run("/usr/bin/mariadb-install-db", options, "--skip-test-db");
    int port = freePort();
    server.serve(
        "/usr/sbin/mariadbd",
        options,
        "--bind-address=127.0.0.1 --port=" + port,
        "--socket=%1$s/socket --init-file=%1$s/init.sql".formatted(server.folder));
    return "jdbc:mariadb://127.0.0.1:" + port + "/";
  }

  private static void require(Path program) {
    String reason = program + " is not installed. Run .ci/databases.";
    if ("true".equals(System.getenv("CI"))) {
      assertThat(program).as(reason).exists();
    }
    assumeTrue(Files.exists(program), reason);
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A server's folder, and the account that it runs under, as neither server accepts root. */
  private record Server(Path folder, String account) {
    static Server owned(String account) throws IOException {
      Path folder = Files.createTempDirectory("paylake-" + account);
      if (ROOT) {
        var accounts = folder.getFileSystem().getUserPrincipalLookupService();
        Files.setOwner(folder, accounts.lookupPrincipalByName(account));
      }
      return new Server(folder, account);
    }

    void run(String... words) throws Exception {
      int status = start(words).waitFor();
      assertThat(status).as(Files.readString(folder.resolve("log"))).isZero();
    }

    void serve(String... words) throws IOException {
      Process process = start(words);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
    }

    private void stop(Process process) {
      List<ProcessHandle> workers = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      workers.forEach(ProcessHandle::destroyForcibly);
      FileUtils.deleteQuietly(folder.toFile());
    }

    private Process start(String... words) throws IOException {
      List<String> command = new ArrayList<>();
      if (ROOT) {
        command.addAll(
            List.of("setpriv", "--reuid=" + account, "--regid=" + account, "--clear-groups"));
      }
      command.addAll(List.of(String.join(" ", words).split(" ")));
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    }
  }
}
