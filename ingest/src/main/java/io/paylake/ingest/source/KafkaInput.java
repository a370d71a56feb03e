package io.paylake.ingest.source;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.SourceConfig;
import io.paylake.flink.TaskFailures;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.time.RunMode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * An input from Kafka.
 *
 * @param starts where each partition that existed at submission begins, when there is no state
 * @param ends where those partitions ended at submission
 * @param topicIds by topic, its id at submission
 */
record KafkaInput(
    ReadPlan plan,
    SourceConfig.Kafka kafka,
    Map<TopicPartition, Long> starts,
    Map<TopicPartition, Long> ends,
    Map<String, String> topicIds)
    implements Source<SourceElement, TopicSplit, KnownPartitions> {

  private static final String DISCOVERY_INTERVAL = "partition.discovery.interval.ms";

  static KafkaInput connect(ReadPlan plan, SourceConfig.Kafka kafka) {
    try (var topics = new KafkaTopics(kafka, plan.block().label())) {
      Collection<TopicDescription> described = topics.describe();
      List<TopicPartition> partitions = KafkaTopics.partitionsOf(described);
      Map<TopicPartition, Long> ends = topics.offsets(partitions, OffsetSpec.latest());
      Map<TopicPartition, Long> starts = topics.offsets(partitions, startOf(plan, kafka));
      starts.replaceAll(
          (partition, offset) -> {
            PartitionProgress recorded = plan.recorded(partition);
            if (recorded != null) {
              return recorded.oldestOpenPosition();
            }
            return offset < 0 ? ends.get(partition) : offset;
          });
      return new KafkaInput(plan, kafka, starts, ends, idsOf(described));
    }
  }

  /** Brokers from before topic ids answer with zero. */
  private static Map<String, String> idsOf(Collection<TopicDescription> topics) {
    return topics.stream()
        .filter(topic -> !Uuid.ZERO_UUID.equals(topic.topicId()))
        .collect(Collectors.toMap(TopicDescription::name, topic -> topic.topicId().toString()));
  }

  /** Returns whether a topic had another id at submission. An unknown id differs from none. */
  boolean isOtherTopic(String topic, @Nullable String id) {
    return id != null && !id.equals(topicIds.getOrDefault(topic, id));
  }

  static RuntimeException topicRecreated(String topic) {
    return TaskFailures.fatal(
        new PaylakeException(
            ("The topic %s is not the one that was read before: it was made anew, or is on another"
                    + " cluster, so the old offsets mean nothing in it. To read it from its start,"
                    + " run with --accept-gap: the seals will say that records may be missing.")
                .formatted(topic)));
  }

  private static OffsetSpec startOf(ReadPlan plan, SourceConfig.Kafka kafka) {
    // In a recovery, a partition with no recorded position was added later, and is wholly unread.
    if (kafka.startMillis() == SourceConfig.Kafka.EARLIEST || plan.wasReadBefore()) {
      return OffsetSpec.earliest();
    }
    return kafka.startMillis() == SourceConfig.Kafka.LATEST
        ? OffsetSpec.latest()
        : OffsetSpec.forTimestamp(kafka.startMillis());
  }

  Properties properties() {
    Properties properties = KafkaTopics.consumerProperties(kafka);
    String group = plan.config().warehouse().namespace() + "-" + plan.block().id();
    properties.putIfAbsent("group.id", group);
    if (kafka.groupId() != null) {
      properties.put("group.id", kafka.groupId());
    }
    properties.putIfAbsent("client.id.prefix", group);
    return properties;
  }

  /** Returns zero or less if no new partitions are looked for. */
  long discoveryIntervalMillis() {
    String usual = plan.mode() == RunMode.LIVE ? "5000" : "-1";
    return Long.parseLong(properties().getProperty(DISCOVERY_INTERVAL, usual));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<SourceElement, TopicSplit> createReader(SourceReaderContext context) {
    return new KafkaInputReader(this, context);
  }

  @Override
  public SplitEnumerator<TopicSplit, KnownPartitions> createEnumerator(
      SplitEnumeratorContext<TopicSplit> context) {
    return restoreEnumerator(context, new KnownPartitions(Map.of(), Set.of()));
  }

  @Override
  public SplitEnumerator<TopicSplit, KnownPartitions> restoreEnumerator(
      SplitEnumeratorContext<TopicSplit> context, KnownPartitions known) {
    return new PartitionEnumerator(this, context, known);
  }

  /** Returns the partitions that there are now, or none if the brokers cannot be asked. */
  Collection<TopicPartition> discover() {
    try (var topics = new KafkaTopics(kafka, plan.block().label())) {
      Collection<TopicDescription> described = topics.describe();
      idsOf(described)
          .forEach(
              (topic, id) -> {
                if (isOtherTopic(topic, id)) {
                  throw topicRecreated(topic);
                }
              });
      return KafkaTopics.partitionsOf(described);
    } catch (PaylakeException reportedByTheReaders) {
      return List.of();
    }
  }

  @Override
  public SimpleVersionedSerializer<TopicSplit> getSplitSerializer() {
    return new SourceStateSerializer<>(List.of(TopicSplit.CODEC));
  }

  @Override
  public SimpleVersionedSerializer<KnownPartitions> getEnumeratorCheckpointSerializer() {
    return new KnownPartitions.Serializer();
  }
}
