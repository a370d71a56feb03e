package io.paylake.cli.stream;

import io.paylake.cluster.ClusterStream;
import io.paylake.cluster.RemoteCluster;
import io.paylake.cluster.RemoteJob;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.Lease;
import io.paylake.warehouse.stream.Refusal;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.StreamWriter;
import java.io.IOException;
import java.io.PrintWriter;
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
   * @param address where to look for the job; by default, where its lease says
   */
  public static void stop(Config config, @Nullable String address, PrintWriter out)
      throws Exception {
    try (Warehouse warehouse = Warehouse.open(config)) {
      StreamStatus status = StreamStatus.read(warehouse);
      Lease lease = status.lease();
      String where = address != null ? address : lease != null ? lease.webAddress() : null;
      boolean embedded = lease != null && !ClusterStream.holds(lease);
      if (where == null
          || (address == null
              && lease != null
              && embedded
              && isVacant(config, warehouse, lease.place()))) {
        out.println("No stream is running.");
        return;
      }
      try (RemoteCluster cluster = RemoteCluster.at(where, config)) {
        Optional<RemoteJob> job = cluster.find(StreamStatus.idOf(warehouse));
        if (job.isEmpty()) {
          requireNoneElsewhere(status, cluster);
          out.println("No stream is running at " + cluster.address() + ".");
          return;
        }
        out.println("Stopped with the savepoint " + job.get().stop());
        StreamWriter.release(warehouse, job.get().token());
      }
      if (embedded) {
        awaitExit(config, warehouse);
      }
    }
  }

  private static void requireNoneElsewhere(StreamStatus status, RemoteCluster asked) {
    Lease lease = status.lease();
    if (lease != null
        && status.isRunning(System.currentTimeMillis())
        && !lease.webAddress().equals(asked.address().toString())) {
      throw new PaylakeException(
          "No stream is running at %s, but one at %s committed lately. Stop it there."
              .formatted(asked.address(), lease.webAddress()));
    }
  }

  /** Returns whether the lock that a stream held is this machine's, and is free. */
  private static boolean isVacant(Config config, Warehouse warehouse, String place)
      throws IOException {
    return freeLock(config, warehouse).equals(Optional.of(place));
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
      return Optional.of(lock.place());
    } catch (Refusal held) {
      return Optional.empty();
    }
  }
}
