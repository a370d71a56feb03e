package io.paylake.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.Assertions;

/** The metastore that {@code .ci/matrix} has unpacked, on loopback, with its schema in Derby. */
final class HiveMetastore implements AutoCloseable {
  private static final Path BUILT = Path.of("../engines/hive/target").toAbsolutePath();
  private static final Path HOME = BUILT.resolve("apache-hive-metastore-4.0.1-bin");

  /** A metastore that runs without Hive. It soon ends the locks that a killed process has left. */
  private static final String SITE =
      """
      <configuration>
        <property><name>metastore.thrift.bind.host</name><value>127.0.0.1</value></property>
        <property><name>metastore.warehouse.dir</name><value>%s</value></property>
        <property><name>metastore.expression.proxy</name>
          <value>org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy</value></property>
        <property><name>metastore.task.threads.always</name>
          <value>org.apache.hadoop.hive.metastore.events.EventCleanerTask</value></property>
        <property><name>metastore.housekeeping.threads.on</name><value>true</value></property>
        <property><name>metastore.task.threads.remote</name>
          <value>org.apache.hadoop.hive.metastore.txn.service.AcidHouseKeeperService</value></property>
        <property><name>metastore.acid.housekeeper.interval</name><value>2s</value></property>
        <property><name>metastore.txn.timeout</name><value>15s</value></property>
      </configuration>""";

  private final Path folder;
  private final int port;
  private final Process process;

  HiveMetastore(Path parent) throws IOException, InterruptedException {
    folder = Files.createDirectories(parent.resolve("metastore"));
    Files.writeString(folder.resolve("metastore-site.xml"), SITE.formatted(folder.resolve("hive")));
    assertThat(
            start("tools.schematool.MetastoreSchemaTool", "-dbType", "derby", "-initSchema")
                .waitFor())
        .as(this::log)
        .isZero();
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    process = start("HiveMetaStore", "-p", "" + port);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Eventually.await(
        () -> {
          try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
          } catch (IOException e) {
            throw new AssertionError(log(), e);
          }
        });
  }

  private Process start(String mainClass, String... arguments) throws IOException {
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            ".:" + HOME + "/lib/*:" + BUILT + "/dependency/*",
            "org.apache.hadoop.hive.metastore." + mainClass);
    builder.command().addAll(List.of(arguments));
    builder.environment().put("METASTORE_HOME", HOME.toString());
    builder.directory(folder.toFile()).redirectErrorStream(true);
    return builder.redirectOutput(folder.resolve("log").toFile()).start();
  }

  private String log() {
    return Assertions.contentOf(folder.resolve("log").toFile());
  }

  String uri() {
    return "thrift://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
