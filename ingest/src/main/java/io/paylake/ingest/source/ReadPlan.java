package io.paylake.ingest.source;

import io.paylake.common.FileContent;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import java.io.Serializable;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How one run reads one block.
 *
 * @param acceptGap whether to go on when Kafka has deleted records that were not yet read
 * @param recorded by partition, the last progress that the warehouse recorded. Without state,
 *     reading begins at its oldest open position, in place of the configured start.
 * @param startWatermark how far event time had come before this run, or {@link Times#NONE}
 */
public record ReadPlan(
    Config config,
    BlockConfig block,
    RunMode mode,
    boolean acceptGap,
    Map<String, PartitionProgress> recorded,
    long startWatermark,
    FileContent.Numbering files,
    Pseudonyms pseudonyms)
    implements Serializable {

  Input input() {
    return block.input();
  }

  WatermarkConfig watermark() {
    return block.watermark();
  }

  @Nullable PartitionProgress recorded(TopicPartition partition) {
    return recorded.get(block.qualify(partition.toString()));
  }

  /** Says which of its block's readers one is, and how many of the partitions it reads. */
  ReaderWatermark.Sender sender(int reader, int readers, int partitions, int allPartitions) {
    return new ReaderWatermark.Sender(
        input(),
        block.index(),
        config.blocks(input()).size(),
        reader,
        readers,
        partitions,
        allPartitions);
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

  /** Returns whether the warehouse has recorded any position of this block. */
  boolean wasReadBefore() {
    return recorded.keySet().stream()
        .anyMatch(
            name -> block.index() == 0 ? !name.contains(":") : name.startsWith(block.qualify("")));
  }
}
