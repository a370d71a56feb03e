package io.paylake.ingest.source;

import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.ingest.time.RunMode;
import java.io.Serializable;
import java.util.Map;

/**
 * How one run reads one input.
 *
 * @param acceptGap whether to go on when Kafka has deleted records that were not yet read
 * @param recorded by partition, the last progress that the warehouse recorded. Without state,
 *     reading begins at its oldest open position, in place of the configured start.
 */
public record ReadPlan(
    Config config,
    Input input,
    RunMode mode,
    boolean acceptGap,
    Map<String, PartitionProgress> recorded)
    implements Serializable {

  WatermarkConfig watermark() {
    return config.input(input).watermark();
  }

  /** Returns how far in event time a partition may run ahead of the slowest before it waits. */
  long maxDriftMillis() {
    return Math.max(config.rules().sealDelayMillis(), Times.MINUTE);
  }

  /** Returns how often the readers compare their watermarks. */
  long alignmentIntervalMillis() {
    return Math.max(10, watermark().emitIntervalMillis() / 2);
  }

  /** Returns how often the source is asked whether anything is left. */
  long pollIntervalMillis() {
    return Math.max(20, Math.min(1_000, watermark().idleAfterMillis() / 4));
  }
}
