package io.paylake.reconcile.job;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/**
 * The job's Flink options. Of the configuration's {@code flink} section it takes the parallelism
 * and the temporary folders; the rest, such as ports and checkpoints, belongs to the stream.
 *
 * @param overrides Flink options that stand above the job's own
 */
public record BatchOptions(Config config, Sizing sizing, Map<String, String> overrides) {
  private static final String PARALLELISM = "parallelism.default";
  private static final String TEMPORARY_FOLDERS = "io.tmp.dirs";
  private static final String LOOPBACK = "127.0.0.1";
  private static final int MOST_DEFAULT_TASKS = 8;
  private static final int NETWORK_MEGABYTES_PER_TASK = 32;

  /** Returns the options for a Flink inside this process. */
  public static BatchOptions embedded(Config config) {
    return new BatchOptions(config, Sizing.forHeap(parallelism(config)), Map.of());
  }

  public static int parallelism(Config config) {
    int cores = Math.min(MOST_DEFAULT_TASKS, Runtime.getRuntime().availableProcessors());
    String given = config.flink().values().get(PARALLELISM);
    if (given != null && !given.matches("[1-9]\\d{0,3}")) {
      throw new ConfigException(
          "%s: flink.%s is \"%s\", but must be a number from 1 to 9999."
              .formatted(config.file(), PARALLELISM, given));
    }
    return given == null ? cores : Integer.parseInt(given);
  }

  Configuration toFlink() {
    int parallelism = sizing.parallelism();
    var options = new Configuration();
    options.setString("execution.runtime-mode", "BATCH");
    options.setString("pipeline.generic-types", "false");
    options.setString("pipeline.object-reuse", "true");
    options.setString("pipeline.closure-cleaner-level", "NONE");
    options.setString("restart-strategy.type", "none");
    // A stage has as many tasks as memory requires, and they take turns in these slots.
    options.setString("taskmanager.numberOfTaskSlots", "" + parallelism);
    String network = NETWORK_MEGABYTES_PER_TASK * (parallelism + 1) + "m";
    options.setString("taskmanager.memory.network.min", network);
    options.setString("taskmanager.memory.network.max", network);
    options.setString("taskmanager.network.sort-shuffle.min-buffers", "128");
    options.setString("taskmanager.memory.framework.off-heap.batch-shuffle.size", "16m");
    // Most of what is shuffled is hashes, which do not compress.
    options.setString("taskmanager.network.compression.codec", "NONE");
    options.setString("rest.bind-port", "0");
    options.setString("rest.bind-address", LOOPBACK);
    options.setString("jobmanager.bind-host", LOOPBACK);
    options.setString("taskmanager.bind-host", LOOPBACK);
    options.setString("taskmanager.host", LOOPBACK);
    String folders = config.flink().values().get(TEMPORARY_FOLDERS);
    if (folders != null) {
      options.setString(TEMPORARY_FOLDERS, folders);
    }
    overrides.forEach(options::setString);
    return options;
  }
}
