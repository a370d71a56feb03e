package io.paylake.ingest.source;

import static java.util.Objects.requireNonNull;

import io.paylake.common.PaylakeException;
import io.paylake.flink.TaskFailures;
import io.paylake.ingest.time.RunMode;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.metrics.Counter;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls a reader's partitions on a thread of its own, and tells where the consumer stands after
 * each fetch. Transaction markers and aborted records take up offsets but are never delivered, so
 * the last record's offset cannot show that a partition has been read to its end.
 */
final class KafkaFetcher implements SplitReader<ConsumerRecord<byte[], byte[]>, TopicSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaFetcher.class);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final GroupOffsets group;
  private final boolean acceptGap;
  private final Map<TopicPartition, Long> boundedEnds;
  private final Map<TopicPartition, Long> told = new HashMap<>();
  private final Counter bytesIn;
  private boolean fetchedSinceTold;
  private volatile long lag;

  /** Not a record: its offset is the next one that the consumer will read. */
  static final class Position extends ConsumerRecord<byte[], byte[]> {
    final boolean afterGap;

    Position(TopicPartition partition, long offset, boolean afterGap) {
      super(partition.topic(), partition.partition(), offset, new byte[0], new byte[0]);
      this.afterGap = afterGap;
    }
  }

  KafkaFetcher(KafkaInput input, SourceReaderContext context, GroupOffsets group) {
    Properties properties = input.properties();
    properties.put(
        "client.id", properties.get("client.id.prefix") + "-" + context.getIndexOfSubtask());
    this.consumer = new KafkaConsumer<>(properties);
    this.group = group;
    this.acceptGap = input.plan().acceptGap();
    this.boundedEnds = input.plan().mode() == RunMode.LIVE ? Map.of() : input.ends();
    this.bytesIn = context.metricGroup().getIOMetricGroup().getNumBytesInCounter();
    context.metricGroup().setPendingRecordsGauge(() -> lag);
  }

  @Override
  public void handleSplitsChanges(SplitsChange<TopicSplit> added) {
    Set<TopicPartition> all = new HashSet<>(consumer.assignment());
    all.addAll(partitionsOf(added.splits()));
    consumer.assign(all);
    for (TopicSplit split : added.splits()) {
      if (split.offset() == TopicSplit.EARLIEST) {
        consumer.seekToBeginning(List.of(split.partition()));
      } else {
        consumer.seek(split.partition(), split.offset());
      }
    }
    fetchedSinceTold = true;
  }

  @Override
  public void pauseOrResumeSplits(Collection<TopicSplit> pause, Collection<TopicSplit> resume) {
    consumer.resume(partitionsOf(resume));
    consumer.pause(partitionsOf(pause));
  }

  private static List<TopicPartition> partitionsOf(Collection<TopicSplit> splits) {
    return splits.stream().map(TopicSplit::partition).toList();
  }

  @Override
  public RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetch() {
    var positions = new RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>>();
    try {
      group.commitIfDue(consumer);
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
      lag =
          consumer.assignment().stream()
              .mapToLong(each -> consumer.currentLag(each).orElse(0))
              .sum();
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
      RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>> positions) {
    try {
      return poll();
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach((partition, at) -> skipGap(partition, at, positions));
      return positions.build();
    }
  }

  private RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> poll() {
    ConsumerRecords<byte[], byte[]> polled = consumer.poll(LONGEST_POLL);
    Map<String, Collection<ConsumerRecord<byte[], byte[]>>> bySplit = new HashMap<>();
    long bytes = 0;
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      bySplit.put(partition.toString(), records);
      for (ConsumerRecord<byte[], byte[]> record : records) {
        bytes += Math.max(0, record.serializedValueSize());
      }
    }
    bytesIn.inc(bytes);
    return new RecordsBySplits<>(bySplit, Set.of());
  }

  private void skipGap(
      TopicPartition partition,
      long wanted,
      RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>> positions) {
    long first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    String gap = describeGap(partition, wanted, first);
    if (!acceptGap) {
      throw TaskFailures.fatal(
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

  @Override
  public void wakeUp() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close();
  }
}
