package io.paylake.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlinkSettingsTest {
  @TempDir Path folder;

  private Config config(String flink) {
    String yaml = "{orders: {files: o}, payments: {files: p}, warehouse: {path: w}, flink: {%s}}";
    return Config.parse(yaml.formatted(flink), folder.resolve("paylake.yaml"), Map.of());
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.unaligned.enabled, true",
    "execution.checkpointing.unaligned, true",
    "execution.checkpointing.mode, AT_LEAST_ONCE"
  })
  void unsafeCheckpointsOfTheClusterAreRefused(String key, String value) {
    var cluster = Configuration.fromMap(Map.of(key, value));

    assertThatThrownBy(() -> FlinkSettings.check(config(""), cluster))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(key);
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.interval, 0",
    "execution.runtime-mode, BATCH",
    "execution.state-recovery.claim-mode, CLAIM",
    "pipeline.generic-types, true",
    "state.backend.rocksdb.timer-service.factory, HEAP",
    "pipeline.max-parallelism, 7"
  })
  void anOptionThatTheStreamReliesOnIsRefusedAndNotIgnored(String key, String value) {
    assertThatThrownBy(() -> FlinkSettings.check(config(key + ": " + value), new Configuration()))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(key);
  }

  @Test
  void aClusterWithoutCheckpointsGetsThem() throws Exception {
    Config config = config("");
    var cluster = Configuration.fromMap(Map.of("execution.checkpointing.interval", "0"));
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      var request = RunOptions.of(RunMode.LIVE);
      var start = StartPoint.choose(config, warehouse, StreamStatus.read(warehouse), request);

      var job = FlinkSettings.forJob(config, FlinkSettings.check(config, cluster), start);

      assertThat(job.get(CheckpointingOptions.CHECKPOINTING_INTERVAL))
          .isEqualTo(Duration.ofSeconds(30));
    }
  }
}
