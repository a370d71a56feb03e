package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.paylake.common.Eventually;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Processes of Flink's distribution, on loopback. Their logs stay in {@code target/flink-*}. */
final class Flink implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("paylake.root")).normalize();
  static final String JOB_JAR = Path.of(System.getProperty("paylake.job.jar")).normalize() + "";
  static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final AtomicInteger NEXT_PORT = new AtomicInteger(20_000);

  private final Path home;
  private final boolean secured;
  private final Path folder;
  private final int restPort = freePort();
  private final List<Node> nodes = new ArrayList<>();

  /** A process, with the port of its Prometheus reporter. */
  record Node(Process process, Path logFile, int metricsPort) {
    String log() {
      try {
        return Files.readString(logFile);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    String metrics() {
      return Http.get("http://127.0.0.1:" + metricsPort + "/metrics");
    }

    void kill() {
      process.destroyForcibly().onExit().join();
    }

    int awaitExit() throws InterruptedException {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as("the end of %s", logFile)
          .isTrue();
      return process.exitValue();
    }

    Node succeeded() throws InterruptedException {
      assertThat(awaitExit()).as("the exit status of %s", logFile).isZero();
      return this;
    }
  }

  /** Takes lines to add to the configuration. */
  Flink(String name, String version, String... settings) throws IOException {
    home = homeOf(version);
    secured = List.of(settings).contains("security.ssl.rest.enabled: true");
    folder = Path.of("target", "flink-" + name + "-" + version).toAbsolutePath();
    FileUtils.deleteDirectory(folder.toFile());
    Files.createDirectories(folder.resolve("tmp"));
    for (String plugin : List.of("plugins/metrics-prometheus", "plugins/s3-fs-hadoop")) {
      FileUtils.copyDirectory(home.resolve(plugin).toFile(), folder.resolve(plugin).toFile());
    }
    Files.writeString(
        folder.resolve("config.yaml"),
        Files.readString(Path.of("src/test/resources/config.yaml"))
            + "rest.port: %d\njobmanager.rpc.port: %d\n".formatted(restPort, freePort())
            + String.join("\n", settings));
  }

  /** Returns the versions that the property flink.versions names. */
  static List<String> versions() {
    return List.of(System.getProperty("flink.versions").split(","));
  }

  static Path homeOf(String version) {
    Path home = ROOT.resolve("target/flink-" + version + "/pyflink");
    String reason = "Flink's distribution is absent. Run .ci/flink, which needs micromamba.";
    if ("true".equals(System.getenv("CI"))) {
      assertThat(home).as(reason).exists();
    }
    assumeTrue(Files.exists(home), reason);
    return home;
  }

  Path plugins() {
    return folder.resolve("plugins");
  }

  String address() {
    return (secured ? "https" : "http") + "://127.0.0.1:" + restPort;
  }

  Node startSession() throws IOException {
    Node node =
        daemon(
            "jobmanager",
            "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
            List.of());
    Eventually.await(
        PATIENCE, () -> assertThat(node.log()).contains("Starting the resource manager"));
    return node;
  }

  /** Starts a JobManager that runs the job jar, as {@code standalone-job.sh} does. */
  Node startApplication(Object... arguments) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of("-Duser.artifacts.base-dir=" + folder.resolve("tmp"), "--jars", JOB_JAR));
    words.addAll(List.of("--job-classname", "io.paylake.cluster.Main"));
    Stream.of(arguments).forEach(word -> words.add(word.toString()));
    return daemon(
        "application",
        "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint",
        words);
  }

  Node startTaskManager(int slots, String... options) throws IOException {
    List<String> words = new ArrayList<>(List.of(options));
    words.add("-Dtaskmanager.numberOfTaskSlots=" + slots);
    return daemon("taskmanager", "org.apache.flink.runtime.taskexecutor.TaskManagerRunner", words);
  }

  void startZooKeeper(int port) throws IOException {
    Path settings = folder.resolve("zoo.cfg");
    Files.writeString(
        settings,
        "clientPortAddress=127.0.0.1\nclientPort=%d\ntickTime=1000\ndataDir=%s\n"
            .formatted(port, folder.resolve("zookeeper")));
    java(
        "zookeeper",
        "org.apache.flink.runtime.zookeeper.FlinkZooKeeperQuorumPeer",
        List.of("--zkConfigFile", settings.toString(), "--peerId", "1"),
        0);
  }

  /** Starts what {@code bin/flink} does. */
  Node command(Object... arguments) throws IOException {
    List<String> words = Stream.of(arguments).map(Object::toString).toList();
    return java("client", "org.apache.flink.client.cli.CliFrontend", words, 0);
  }

  /** Returns all that the processes have printed or logged. */
  String logs() {
    return String.join("\n", nodes.stream().map(Node::log).toList());
  }

  private Node daemon(String name, String mainClass, List<String> arguments) throws IOException {
    int port = freePort();
    List<String> words =
        new ArrayList<>(
            List.of("--configDir", folder.toString(), "-Dmetrics.reporter.prom.port=" + port));
    words.addAll(arguments);
    return java(name, mainClass, words, port);
  }

  private Node java(String name, String mainClass, List<String> arguments, int metricsPort)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + Path.of("src/test/resources/jvm.options").toAbsolutePath());
    command.add("-Djava.io.tmpdir=" + folder.resolve("tmp"));
    command.add(
        "-Dlog4j.configurationFile=" + Path.of("src/test/resources/flink-log.properties").toUri());
    command.addAll(List.of("-cp", home + "/lib/sql/*:" + home + "/lib/*", mainClass));
    command.addAll(arguments);

    Path log = folder.resolve(nodes.size() + "-" + name + ".log");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("FLINK_CONF_DIR", folder.toString());
    builder.environment().put("FLINK_PLUGINS_DIR", plugins().toString());
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    var node = new Node(process, log, metricsPort);
    nodes.add(node);
    return node;
  }

  /** Returns each port once, from below those that the system gives to other sockets meanwhile. */
  static int freePort() {
    while (true) {
      int port = NEXT_PORT.getAndIncrement();
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        continue;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void close() {
    nodes.forEach(Node::kill);
    Stream.of("tmp", "zookeeper")
        .forEach(name -> FileUtils.deleteQuietly(folder.resolve(name).toFile()));
  }
}
