package io.paylake.ingest.kafka;

import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * The messages that a block's topics still hold, and from what event time on that is all of them.
 */
public final class TopicHistory {
  /** One of a partition's first records may be late, but hardly so many. */
  private static final int RECORDS_TO_DATE_A_START = 20;

  private final Config config;
  private final BlockConfig block;
  private final SourceConfig.Kafka kafka;
  private final Map<TopicPartition, Long> starts;
  private final Map<TopicPartition, Long> ends;
  private final Map<TopicPartition, PartitionProgress> streamed = new HashMap<>();
  private final List<TopicPartition> truncated = new ArrayList<>();
  private final Set<String> compacted;

  /**
   * Asks the brokers where to read.
   *
   * @param since the least Kafka timestamp of interest, or {@link Times#NONE}
   * @param progress how far the stream has read the input's partitions
   */
  public TopicHistory(
      Config config,
      BlockConfig block,
      SourceConfig.Kafka kafka,
      long since,
      List<PartitionProgress> progress) {
    this.config = config;
    this.block = block;
    this.kafka = kafka;
    try (var topics = new KafkaTopics(kafka, block.label())) {
      Collection<TopicDescription> described = topics.describe();
      List<TopicPartition> partitions = KafkaTopics.partitionsOf(described);
      Map<TopicPartition, Long> oldest = topics.offsets(partitions, OffsetSpec.earliest());
      long first =
          Math.max(
              since,
              kafka.startMillis() == SourceConfig.Kafka.LATEST ? Times.NONE : kafka.startMillis());
      ends = topics.offsets(partitions, OffsetSpec.latest());
      starts =
          first == Times.NONE ? oldest : topics.offsets(partitions, OffsetSpec.forTimestamp(first));
      starts.replaceAll((partition, offset) -> offset < 0 ? ends.get(partition) : offset);
      partitions.stream()
          .filter(
              partition ->
                  starts.getOrDefault(partition, 0L) > 0
                      && Objects.equals(starts.get(partition), oldest.get(partition)))
          .forEach(truncated::add);
      compacted = topics.compacted(partitions);
      described.forEach(topic -> noteStreamed(topic, progress));
    }
  }

  private void noteStreamed(TopicDescription topic, List<PartitionProgress> progress) {
    for (TopicPartition partition : KafkaTopics.partitionsOf(List.of(topic))) {
      progress.stream()
          .filter(each -> each.partition().equals(block.qualify(partition.toString())))
          .filter(
              each -> each.topicId() == null || each.topicId().equals(topic.topicId().toString()))
          .forEach(each -> streamed.put(partition, each));
    }
  }

  /** Returns whether a partition that the stream has read is one of these. */
  public boolean includes(PartitionProgress partition) {
    return streamed.containsValue(partition);
  }

  /** Returns the topics of which Kafka keeps only each key's last message. */
  public Set<String> compactedTopics() {
    return compacted;
  }

  /** Returns an event time from which on Kafka has deleted no record, or {@link Times#NONE}. */
  public long completeFrom() {
    return truncated.stream().mapToLong(this::completeFrom).max().orElse(Times.NONE);
  }

  private long completeFrom(TopicPartition partition) {
    MessageDecoder decoder = MessageDecoder.create(config, block);
    var eventTimes = new LongSummaryStatistics();
    var timestamps = new LongSummaryStatistics();
    new OffsetRanges(
            kafka, block.label(), Map.of(partition, starts.getOrDefault(partition, 0L)), ends)
        .read(
            message -> {
              timestamps.accept(message.position().sourceTime());
              decoder.decode(
                  message,
                  reading -> {
                    if (reading instanceof Reading.Usable usable
                        && !config.rules().isOverdueUpdate(usable.fact())) {
                      eventTimes.accept(usable.fact().time());
                    }
                  });
              return eventTimes.getCount() < RECORDS_TO_DATE_A_START;
            });
    PartitionProgress read = streamed.get(partition);
    long newest =
        eventTimes.getCount() > 0
            ? eventTimes.getMax()
            : read == null ? Times.NONE : read.newestTime();
    // No deleted record was sent later than these, nor accepted if it was dated far past its
    // sending.
    boolean stamped = timestamps.getCount() > 0 && timestamps.getMin() != Times.NONE;
    long bound =
        stamped ? Math.min(newest, timestamps.getMin() + config.maxFutureMillis()) : newest;
    return bound == Times.NONE ? bound : bound + 1;
  }

  /**
   * Decodes the messages: up to the stream's positions, if it will read on from there, or else to
   * the end.
   */
  public void read(boolean untilStream, Consumer<Reading> readings) {
    Map<TopicPartition, Long> until = new HashMap<>(ends);
    streamed.forEach(
        (partition, read) -> {
          if (untilStream && read.position() >= 0) {
            until.merge(partition, read.position(), Math::min);
          }
        });
    MessageDecoder decoder = MessageDecoder.create(config, block);
    new OffsetRanges(kafka, block.label(), starts, until)
        .read(
            message -> {
              decoder.decode(message, readings);
              return true;
            });
  }
}
