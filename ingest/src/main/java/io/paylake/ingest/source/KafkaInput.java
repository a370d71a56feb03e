package io.paylake.ingest.source;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.time.RunMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.initializer.NoStoppingOffsetsInitializer;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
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
    implements Source<SourceElement, KafkaPartitionSplit, KafkaSourceEnumState> {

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

  static SuppressRestartsException topicRecreated(String topic) {
    return new SuppressRestartsException(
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
    properties.putIfAbsent("register.consumer.metrics", "false");
    properties.putIfAbsent(DISCOVERY_INTERVAL, plan.mode() == RunMode.LIVE ? "5000" : "-1");
    return properties;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<SourceElement, KafkaPartitionSplit> createReader(
      SourceReaderContext context) {
    return new KafkaInputReader(this, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return restoreEnumerator(context, new KafkaSourceEnumState(Set.of(), false));
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) {
    Set<TopicPartition> known = new HashSet<>();
    return new KafkaSourceEnumerator(
        admin -> discover(known),
        new Starts(starts),
        new NoStoppingOffsetsInitializer(),
        properties(),
        context,
        getBoundedness(),
        state);
  }

  /** The connector fails the job when a look for new partitions fails; this one just waits. */
  private Set<TopicPartition> discover(Set<TopicPartition> known) {
    if (!known.addAll(starts.keySet())) {
      try (var topics = new KafkaTopics(kafka, plan.block().label())) {
        Collection<TopicDescription> described = topics.describe();
        idsOf(described)
            .forEach(
                (topic, id) -> {
                  if (isOtherTopic(topic, id)) {
                    throw topicRecreated(topic);
                  }
                });
        known.addAll(KafkaTopics.partitionsOf(described));
      } catch (PaylakeException reportedByTheReaders) {
        return Set.copyOf(known);
      }
    }
    return Set.copyOf(known);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new SourceStateSerializer<>(List.of(TopicSplit.CODEC));
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return new KafkaSourceEnumStateSerializer();
  }

  private record Starts(Map<TopicPartition, Long> offsets) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      Map<TopicPartition, Long> starts = new HashMap<>();
      for (TopicPartition partition : partitions) {
        starts.put(partition, offsets.getOrDefault(partition, KafkaPartitionSplit.EARLIEST_OFFSET));
      }
      return starts;
    }

    @Override
    @SuppressWarnings("deprecation") // The connector's interface still names this type.
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.NONE;
    }
  }
}
