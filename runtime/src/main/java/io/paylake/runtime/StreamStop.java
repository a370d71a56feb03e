package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.stream.StreamRefusedException;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stops the stream of a warehouse from another process, through Flink's REST API. */
public final class StreamStop {
  private static final long EXIT_MILLIS = 30_000;
  private static final long POLL_MILLIS = 100;

  private StreamStop() {}

  /**
   * Returns once another stream may start.
   *
   * @param address where to look for the job; by default, where its heartbeat says
   */
  public static void stop(Config config, @Nullable String address, PrintWriter out)
      throws Exception {
    try (Warehouse warehouse = Warehouse.open(config)) {
      StreamStatus status = StreamStatus.read(warehouse);
      StreamHeartbeat heartbeat = status.heartbeat();
      String where = address != null ? address : heartbeat != null ? heartbeat.webAddress() : null;
      boolean embedded = heartbeat != null && !ClusterStream.holds(heartbeat);
      if (where == null
          || (address == null
              && heartbeat != null
              && embedded
              && isVacant(config, warehouse, heartbeat.lockId()))) {
        out.println("No stream is running.");
        return;
      }
      String id = StreamStatus.idOf(warehouse);
      try (RemoteCluster cluster = RemoteCluster.ofStream(where, config, id)) {
        Optional<RemoteJob> job = find(cluster, config, id);
        if (job.isEmpty()) {
          requireNoneElsewhere(status, cluster);
          out.println("No stream is running at " + cluster.address() + ".");
          return;
        }
        out.println("Stopped with the savepoint " + stop(job.get(), config));
        StreamWriter.release(warehouse, job.get().token());
      }
      if (embedded) {
        awaitExit(config, warehouse);
      }
    }
  }

  private static String stop(RemoteJob job, Config config) throws Exception {
    try {
      return job.stop();
    } catch (Exception e) {
      return FailedStop.complete(e, config);
    }
  }

  private static Optional<RemoteJob> find(RemoteCluster cluster, Config config, String warehouseId)
      throws InterruptedException {
    try {
      return cluster.find(warehouseId);
    } catch (PaylakeException e) {
      if (!RemoteCluster.lackedSecret(e)) {
        throw e;
      }
      throw new PaylakeException(
          ("Only its owner can stop the stream at %s: that takes the secret in %s, which is missing, out of date or not yours to read."
                  + " Run \"paylake stop\" as the user who started the stream, or send its process SIGTERM.")
              .formatted(cluster.address(), WebAddressFile.of(config, warehouseId).path()),
          e);
    }
  }

  private static void requireNoneElsewhere(StreamStatus status, RemoteCluster asked) {
    StreamHeartbeat heartbeat = status.heartbeat();
    if (heartbeat != null
        && status.isRunning(System.currentTimeMillis())
        && !heartbeat.webAddress().equals(asked.address().toString())) {
      throw new PaylakeException(
          "No stream is running at %s, but one at %s committed lately. Stop it there."
              .formatted(asked.address(), heartbeat.webAddress()));
    }
  }

  /** Returns whether the lock that a stream held is this machine's, and is free. */
  private static boolean isVacant(Config config, Warehouse warehouse, String lockId)
      throws IOException {
    return freeLock(config, warehouse).equals(Optional.of(lockId));
  }

  /** An embedded run keeps its lock until it has closed its Flink. */
  private static void awaitExit(Config config, Warehouse warehouse)
      throws IOException, InterruptedException {
    long deadline = System.currentTimeMillis() + EXIT_MILLIS;
    while (freeLock(config, warehouse).isEmpty() && System.currentTimeMillis() < deadline) {
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static Optional<String> freeLock(Config config, Warehouse warehouse) throws IOException {
    try (StreamLock lock = StreamLock.acquire(config, warehouse)) {
      return Optional.of(lock.lockId());
    } catch (StreamRefusedException | AccessDeniedException heldOrAnothers) {
      return Optional.empty();
    }
  }
}
