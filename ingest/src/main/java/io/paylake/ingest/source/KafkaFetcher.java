package io.paylake.ingest.source;

import static java.util.Objects.requireNonNull;

import io.paylake.common.PaylakeException;
import io.paylake.ingest.time.RunMode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's fetcher, which also tells where the consumer stands after each fetch. Transaction
 * markers and aborted records take up offsets but are never delivered, so the last record's offset
 * cannot show that a partition has been read to its end.
 */
final class KafkaFetcher extends KafkaPartitionSplitReader {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaFetcher.class);

  private final KafkaConsumer<?, ?> consumer;
  private final boolean acceptGap;
  private final Map<TopicPartition, Long> boundedEnds;
  private final Map<TopicPartition, Long> told = new HashMap<>();
  private boolean fetchedSinceTold;

  /** Not a record: its offset is the next one that the consumer will read. */
  static final class Position extends ConsumerRecord<byte[], byte[]> {
    final boolean afterGap;

    Position(TopicPartition partition, long offset, boolean afterGap) {
      super(partition.topic(), partition.partition(), offset, new byte[0], new byte[0]);
      this.afterGap = afterGap;
    }
  }

  /** The connector shows its consumer to its metrics, and to nothing else. */
  static final class Metrics extends KafkaSourceReaderMetrics {
    private @Nullable KafkaConsumer<?, ?> consumer;

    Metrics(SourceReaderContext context) {
      super(context.metricGroup());
    }

    @Override
    public void registerNumBytesIn(KafkaConsumer<?, ?> shown) {
      consumer = shown;
      super.registerNumBytesIn(shown);
    }
  }

  KafkaFetcher(KafkaInput input, SourceReaderContext context, Metrics metrics) {
    super(input.properties(), context, metrics);
    this.consumer = requireNonNull(metrics.consumer);
    this.acceptGap = input.plan().acceptGap();
    this.boundedEnds = input.plan().mode() == RunMode.LIVE ? Map.of() : input.ends();
  }

  @Override
  public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
    super.handleSplitsChanges(change);
    fetchedSinceTold = true;
  }

  @Override
  public RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetch() throws IOException {
    var positions = new RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>>();
    try {
      if (!fetchedSinceTold) {
        fetchedSinceTold = true;
        return fetchOrSkipGaps(positions);
      }
      for (TopicPartition partition : consumer.assignment()) {
        long position = consumer.position(partition);
        if (!told.containsKey(partition) && isPastEnd(partition, position)) {
          skipGap(partition, position, positions);
        } else if (!Long.valueOf(position).equals(told.put(partition, position))) {
          positions.add(partition.toString(), new Position(partition, position, false));
        }
      }
      fetchedSinceTold = false;
    } catch (WakeupException interruptedForOtherWork) {
      LOG.debug("The positions are told at the next fetch.");
    }
    return positions.build();
  }

  /** A bounded run would take such a position for the end, and stop before any fetch failed. */
  private boolean isPastEnd(TopicPartition partition, long position) {
    return position > boundedEnds.getOrDefault(partition, Long.MAX_VALUE)
        && position > requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
  }

  private RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetchOrSkipGaps(
      RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>> positions) throws IOException {
    try {
      return super.fetch();
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach((partition, at) -> skipGap(partition, at, positions));
      return positions.build();
    }
  }

  private void skipGap(
      TopicPartition partition,
      long wanted,
      RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>> positions) {
    long first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    String gap = describeGap(partition, wanted, first);
    if (!acceptGap) {
      throw new SuppressRestartsException(
          new PaylakeException(
              gap
                  + " To go on without what is missing, run with --accept-gap: the seals will"
                  + " say so, and `paylake load` can fill it in from an export."));
    }
    LOG.warn("{} Going on from offset {}, as --accept-gap allows.", gap, first);
    consumer.seek(partition, first);
    positions.add(partition.toString(), new Position(partition, first, true));
  }

  private static String describeGap(TopicPartition partition, long wanted, long first) {
    return wanted < first
        ? "Kafka deleted offsets %d to %d of %s before they were read."
            .formatted(wanted, first - 1, partition)
        : "%s ends before offset %d, which was to be read next: it was truncated or made anew."
            .formatted(partition, wanted);
  }
}
