package io.paylake.runtime;

import io.paylake.flink.PrivateCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.FileUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;

/** A Flink cluster in this process, on loopback, with a slot for each subtask. */
final class EmbeddedFlink implements AutoCloseable {
  private static final int MOST_DEFAULT_PARALLELISM = 8;
  private static final String LOOPBACK = "127.0.0.1";

  private final PrivateCluster cluster;
  private final Path scratch;
  private final CompletableFuture<Void> started;

  /** Returns the options that stand below the user's. */
  static Configuration defaults() {
    int cores = Runtime.getRuntime().availableProcessors();
    return Configuration.fromMap(
        Map.of(
            "parallelism.default",
            Integer.toString(Math.min(cores, MOST_DEFAULT_PARALLELISM)),
            "rest.address",
            LOOPBACK,
            "rest.bind-address",
            LOOPBACK,
            "rest.flamegraph.enabled",
            "true",
            "jobmanager.bind-host",
            LOOPBACK,
            "taskmanager.bind-host",
            LOOPBACK,
            "web.submit.enable",
            "false",
            // Heartbeats carry the accumulators, and cannot be missed within one process.
            "heartbeat.interval",
            "100ms",
            "heartbeat.timeout",
            "1d",
            "pekko.ask.timeout",
            "2min"));
  }

  /**
   * Starts the cluster in the background.
   *
   * @param lockId names the scratch folder, so that a restart clears what a killed process left
   */
  EmbeddedFlink(Configuration options, String lockId) throws IOException {
    int slots = options.get(CoreOptions.DEFAULT_PARALLELISM);
    String temporary = options.get(CoreOptions.TMP_DIRS).split("[,:]", 2)[0];
    scratch = Path.of(temporary, "paylake-" + lockId);
    FileUtils.deleteDirectory(scratch.toFile());
    Files.createDirectories(scratch);
    var sized =
        Configuration.fromMap(
            Map.of(
                "taskmanager.memory.managed.size",
                128 * slots + "m",
                "taskmanager.memory.network.min",
                networkMegabytes(slots) + "m",
                "taskmanager.memory.network.max",
                networkMegabytes(slots) + "m",
                // Flink does not close until a savepoint's outcome has been fetched, or this has
                // passed.
                "rest.async.store-duration",
                "10s",
                "web.tmpdir",
                scratch.toString()));
    if (!options.containsKey("rest.port")) {
      sized.setString("rest.bind-port", "8081-8181");
    }
    sized.addAll(options);
    sized.set(CoreOptions.TMP_DIRS, scratch.toString());
    cluster = new PrivateCluster(sized, slots);
    started = CompletableFuture.runAsync(this::start, task -> new Thread(task).start());
  }

  /** Three shuffles connect every subtask with every other, at two 32 KB buffers a channel. */
  private static int networkMegabytes(int slots) {
    return 32 + 2 * slots + slots * slots / 3;
  }

  private void start() {
    try {
      cluster.start();
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }

  /** Returns the cluster once it has started. */
  PrivateCluster cluster() {
    started.join();
    return cluster;
  }

  @Override
  public void close() throws IOException {
    started.handle((done, failure) -> cluster.closeAsync().join()).join();
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
