package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.helpers.NOPLogger;

/**
 * A real single-node Kafka in this JVM, on loopback. Its folder keeps its data and its port, so it
 * comes back as the same broker, also in another process.
 */
@SuppressWarnings("AddressSelection") // The host is a literal address.
public final class LocalBroker implements AutoCloseable {
  private static final String LISTENER = "CLIENT";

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

  private final Path folder;
  private final Map<String, String> overrides;
  private final Deque<Runnable> shutdowns = new ArrayDeque<>();
  private int port;

  private LocalBroker(Path folder, Map<String, String> overrides) {
    this.folder = folder;
    this.overrides = overrides;
  }

  public static LocalBroker start(Path folder) {
    return start(folder, Map.of());
  }

  /** Starts the broker that the folder holds, or a new one on a free port. */
  public static LocalBroker start(Path folder, Map<String, String> overrides) {
    var broker = new LocalBroker(folder, overrides);
    broker.restart();
    return broker;
  }

  public String bootstrapServers() {
    return HOST + ":" + port;
  }

  /** Starts the broker on its port and data, after stopping it if it runs. */
  public synchronized void restart() {
    stop();
    Path portFile = folder.resolve("port");
    try {
      if (port == 0 && Files.exists(portFile)) {
        port = Integer.parseInt(Files.readString(portFile));
      }
      ServerSocketChannel client = bind(port);
      port = client.socket().getLocalPort();
      Files.createDirectories(folder);
      Files.writeString(portFile, Integer.toString(port));
      serve(client, bind(0));
    } catch (Exception e) {
      stop();
      throw new PaylakeException(
          "Kafka cannot start in %s, on %s: %s".formatted(folder, bootstrapServers(), e), e);
    }
  }

  private ServerSocketChannel bind(int wanted) throws IOException {
    var socket =
        ServerSocketFactory.INSTANCE.openServerSocket(
            LISTENER, new InetSocketAddress(HOST, wanted), 0, Selectable.USE_DEFAULT_BUFFER_SIZE);
    shutdowns.push(() -> Utils.closeQuietly(socket, "a listener"));
    return socket;
  }

  /** Unlike KafkaRaftServer, this hands Kafka bound sockets, whose ports nobody else can take. */
  private void serve(ServerSocketChannel client, ServerSocketChannel quorum) throws Exception {
    var voter = new InetSocketAddress(HOST, quorum.socket().getLocalPort());
    var settings = new Properties();
    settings.load(
        new StringReader(SETTINGS.formatted(bootstrapServers(), HOST + ":" + voter.getPort())));
    settings.put("log.dirs", formattedStorage());
    settings.putAll(overrides);
    var config = KafkaConfig.fromProps(settings, false);
    var stored = KafkaRaftServer.initializeLogDirs(config, NOPLogger.NOP_LOGGER, "");
    var shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(Map.of(1, voter)),
            List.of(),
            new StandardFaultHandlerFactory(),
            (listener, address, backlog, buffer) -> listener.equals(LISTENER) ? client : quorum);
    var controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    var broker = new BrokerServer(shared);
    shutdowns.push(controller::shutdown);
    controller.startup();
    shutdowns.push(broker::shutdown);
    broker.startup();
  }

  private String formattedStorage() throws Exception {
    Path data = folder.resolve("data").toAbsolutePath();
    if (!Files.exists(data.resolve("meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(1)
          .setControllerListenerName("CONTROLLER")
          .addDirectory(data.toString())
          .setMetadataLogDirectory(data.toString())
          .run();
    }
    return data.toString();
  }

  public synchronized void stop() {
    while (!shutdowns.isEmpty()) {
      shutdowns.pop().run();
    }
  }

  @Override
  public void close() {
    stop();
  }
}
