package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Reader;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * A real single-node Kafka in this JVM, on loopback. Its folder keeps its data and its ports, so it
 * comes back as the same broker, also in another process.
 */
public final class LocalBroker implements AutoCloseable {
  /** The name of the listener that clients use, for settings such as its security protocol. */
  public static final String LISTENER = "CLIENT";

  private static final String HOST = "127.0.0.1";
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=CLIENT://%1$s,CONTROLLER://%2$s
      advertised.listeners=CLIENT://%1$s
      controller.quorum.voters=1@%2$s
      controller.listener.names=CONTROLLER
      inter.broker.listener.name=CLIENT
      listener.security.protocol.map=CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      group.initial.rebalance.delay.ms=0
      # Generated traffic carries its own timestamps, which may be old.
      log.retention.ms=-1
      log.cleaner.dedupe.buffer.size=2097152
      # There is no other broker to hand over to, and a restart waits for the old session to end.
      controlled.shutdown.enable=false
      broker.heartbeat.interval.ms=200
      broker.session.timeout.ms=3000
      """;

  private final Properties settings;
  private @Nullable KafkaRaftServer server;

  private LocalBroker(Properties settings) {
    this.settings = settings;
  }

  public static LocalBroker start(Path folder) {
    return start(folder, Map.of());
  }

  /** Starts the broker that the folder holds, or a new one on free ports. */
  public static LocalBroker start(Path folder, Map<String, String> overrides) {
    LocalBroker broker = prepare(folder, overrides);
    broker.restart();
    return broker;
  }

  /** Sets the folder up and fixes the address, but starts nothing. */
  public static LocalBroker prepare(Path folder, Map<String, String> overrides) {
    Path file = folder.resolve("server.properties");
    var settings = new Properties();
    try {
      boolean fresh = !Files.exists(file);
      try (Reader in = fresh ? new StringReader(onFreePorts()) : Files.newBufferedReader(file)) {
        settings.load(in);
      }
      settings.put("log.dirs", folder.resolve("data").toAbsolutePath().toString());
      if (fresh) {
        format(settings, file);
      }
    } catch (IOException e) {
      throw new PaylakeException("Kafka cannot be set up in " + folder + ": " + e, e);
    }
    settings.putAll(overrides);
    return new LocalBroker(settings);
  }

  private static String onFreePorts() throws IOException {
    InetAddress host = InetAddress.getLoopbackAddress();
    try (var client = new ServerSocket(0, 1, host);
        var controller = new ServerSocket(0, 1, host)) {
      return SETTINGS.formatted(
          HOST + ":" + client.getLocalPort(), HOST + ":" + controller.getLocalPort());
    }
  }

  private static void format(Properties settings, Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    // Kafka reads this file as Latin-1; a stream, unlike a writer, escapes everything else.
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    String[] args = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    if (StorageTool.execute(args, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        != 0) {
      throw new IOException("formatting its storage failed");
    }
  }

  public String bootstrapServers() {
    return settings.getProperty("advertised.listeners").replace(LISTENER + "://", "");
  }

  /** Starts the broker on its ports and data, after stopping it if it runs. */
  public synchronized void restart() {
    stop();
    var starting = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    starting.startup();
    server = starting;
  }

  public synchronized void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  @Override
  public void close() {
    stop();
  }
}
