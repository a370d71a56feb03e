package io.paylake.join;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.element.Shards;
import io.paylake.join.start.DurableCheckpoints;
import io.paylake.join.start.StartPoint;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;

/** The stream's Flink options: defaults that the user may change, and those that it relies on. */
public final class FlinkSettings {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "pipeline.name", "paylake",
          "pipeline.object-reuse", "true",
          "state.backend.type", "rocksdb",
          // The Snappy in RocksDB's jar, the default, takes five times as long.
          "state.backend.rocksdb.compression.per.level", "LZ4_COMPRESSION",
          "execution.checkpointing.incremental", "true",
          "execution.checkpointing.tolerable-failed-checkpoints", "2147483647",
          "restart-strategy.type", "exponential-delay",
          "restart-strategy.exponential-delay.max-backoff", "30s");

  private static final Map<String, String> REQUIRED =
      Map.of(
          "execution.runtime-mode", "STREAMING",
          "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
          "execution.checkpointing.storage", "filesystem",
          "execution.checkpointing.create-subdir", "true",
          "execution.state-recovery.claim-mode", "NO_CLAIM",
          // An input may have moved between files and Kafka. The committer refuses foreign state.
          "execution.state-recovery.ignore-unclaimed-state", "true",
          // Flink leaves timers on the heap out of a native savepoint, which would lose metrics.
          "state.backend.rocksdb.timer-service.factory", "ROCKSDB",
          "pipeline.generic-types", "false",
          "pipeline.max-parallelism", Integer.toString(Shards.COUNT));

  private FlinkSettings() {}

  /**
   * Returns what the cluster and the user's {@code flink} section set, checked.
   *
   * @throws ConfigException for a setting under which rows could be lost or doubled
   */
  public static Configuration check(Config config, Configuration cluster) {
    var flink = new Configuration(cluster);
    config.flink().values().forEach(flink::setString);
    try {
      checkCheckpoints(config, flink);
      checkOwnedKeys(config);
      int parallelism = flink.get(CoreOptions.DEFAULT_PARALLELISM);
      if (parallelism < 1 || parallelism > Shards.COUNT) {
        throw refusal(config, CoreOptions.DEFAULT_PARALLELISM, "Use 1 to " + Shards.COUNT + ".");
      }
    } catch (IllegalArgumentException e) {
      throw new ConfigException(config.file() + ": flink: " + e.getMessage());
    }
    return flink;
  }

  private static void checkCheckpoints(Config config, Configuration flink) {
    String aligned = "Commits need aligned, exactly-once checkpoints. Remove the setting.";
    if (flink.get(CheckpointingOptions.ENABLE_UNALIGNED)) {
      throw refusal(config, CheckpointingOptions.ENABLE_UNALIGNED, aligned);
    }
    var mode = CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE;
    if (flink.get(mode) != CheckpointingMode.EXACTLY_ONCE) {
      throw refusal(config, mode, aligned);
    }
  }

  private static void checkOwnedKeys(Config config) {
    var user = Configuration.fromMap(config.flink().values());
    Map.<ConfigOption<?>, String>of(
            CheckpointingOptions.CHECKPOINTING_INTERVAL, "Set checkpoints.interval instead.",
            CheckpointingOptions.CHECKPOINTS_DIRECTORY, "Set checkpoints.path instead.",
            StateRecoveryOptions.SAVEPOINT_PATH, "Use run --from instead.",
            PipelineOptions.MAX_PARALLELISM, "It is fixed at " + Shards.COUNT + ".")
        .forEach(
            (option, advice) -> {
              if (user.contains(option)) {
                throw refusal(config, option, advice);
              }
            });
    REQUIRED.forEach(
        (key, value) -> {
          if (!value.equalsIgnoreCase(user.getString(key, value))) {
            throw refusal(config, key, "The stream relies on its being " + value + ".");
          }
        });
  }

  private static ConfigException refusal(Config config, ConfigOption<?> option, String advice) {
    return refusal(config, option.key(), advice);
  }

  private static ConfigException refusal(Config config, String key, String advice) {
    return new ConfigException(
        "%s: the Flink option %s cannot be set this way. %s".formatted(config.file(), key, advice));
  }

  /** Returns all options of a job that starts from a point, given those that passed the check. */
  public static Configuration forJob(Config config, Configuration checked, StartPoint start) {
    Configuration flink = Configuration.fromMap(DEFAULTS);
    flink.addAll(checked);
    REQUIRED.forEach(flink::setString);
    flink.set(CheckpointingOptions.CHECKPOINT_STORAGE, DurableCheckpoints.class.getName());
    flink.set(
        CheckpointingOptions.CHECKPOINTING_INTERVAL,
        Duration.ofMillis(config.checkpoints().intervalMillis()));
    flink.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, start.folder());
    if (start.restoreFrom() != null) {
      flink.set(StateRecoveryOptions.SAVEPOINT_PATH, start.restoreFrom());
    }
    return flink;
  }
}
