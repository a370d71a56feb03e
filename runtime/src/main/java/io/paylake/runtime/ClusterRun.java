package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.flink.FlinkContext;
import io.paylake.join.start.RunOptions;
import java.io.PrintWriter;
import org.apache.flink.configuration.Configuration;

/** {@code run --cluster}: the stream on a cluster, submitted from this process. */
public final class ClusterRun {
  private static final long START_MILLIS = 5 * 60_000;

  private ClusterRun() {}

  /** Submits a live stream, and returns once it runs. It outlives this process. */
  public static void detach(
      Config config, RunOptions options, String address, PrintWriter out, PrintWriter err)
      throws Exception {
    loadFileSystems(config);
    try (RemoteCluster cluster = RemoteCluster.at(address, config)) {
      RemoteJob job = cluster.job(new ClusterStream(config, options, err::println).submit(cluster));
      long deadline = System.currentTimeMillis() + START_MILLIS;
      if (!job.awaitRunning(() -> System.currentTimeMillis() > deadline)) {
        throw new PaylakeException(
            ("Job %s is submitted, but not all of it runs yet. Flink goes on trying. See at %s"
                    + " whether it lacks slots, is still restoring or keeps failing.")
                .formatted(job.id(), cluster.address()));
      }
      out.printf("Job %s runs at %s. \"paylake stop\" ends it.%n", job.id(), cluster.address());
    }
  }

  /** Checkpoints in an object store are reached through Flink's plugins, here as on a cluster. */
  static void loadFileSystems(Config config) {
    if (System.getenv("FLINK_PLUGINS_DIR") != null) {
      new FlinkContext(Configuration.fromMap(config.flink().values())).loadPlugins();
    }
  }
}
