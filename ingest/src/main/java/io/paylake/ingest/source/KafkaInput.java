package io.paylake.ingest.source;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.delivery.Delivery;
import io.paylake.ingest.time.RunMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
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
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * An input from Kafka.
 *
 * @param starts where each partition that existed at submission begins, when there is no state
 * @param ends where those partitions ended at submission
 */
record KafkaInput(
    ReadPlan plan,
    SourceConfig.Kafka kafka,
    Map<TopicPartition, Long> starts,
    Map<TopicPartition, Long> ends)
    implements Source<Delivery, KafkaPartitionSplit, KafkaSourceEnumState> {

  private static final String DISCOVERY_INTERVAL = "partition.discovery.interval.ms";

  static KafkaInput connect(ReadPlan plan, SourceConfig.Kafka kafka) {
    try (var topics = new KafkaTopics(kafka, plan.input())) {
      List<TopicPartition> partitions = topics.partitions();
      Map<TopicPartition, Long> ends = topics.offsets(partitions, OffsetSpec.latest());
      Map<TopicPartition, Long> starts = topics.offsets(partitions, startOf(plan, kafka));
      starts.replaceAll(
          (partition, offset) ->
              plan.startOffsets()
                  .getOrDefault(partition.toString(), offset < 0 ? ends.get(partition) : offset));
      return new KafkaInput(plan, kafka, starts, ends);
    }
  }

  private static OffsetSpec startOf(ReadPlan plan, SourceConfig.Kafka kafka) {
    // In a recovery, a partition with no recorded position was added later, and is wholly unread.
    if (kafka.startMillis() == SourceConfig.Kafka.EARLIEST || !plan.startOffsets().isEmpty()) {
      return OffsetSpec.earliest();
    }
    return kafka.startMillis() == SourceConfig.Kafka.LATEST
        ? OffsetSpec.latest()
        : OffsetSpec.forTimestamp(kafka.startMillis());
  }

  Properties properties() {
    Properties properties = KafkaTopics.consumerProperties(kafka);
    String group = plan.config().warehouse().namespace() + "-" + plan.input().label();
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
  public SourceReader<Delivery, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new KafkaReader(this, context);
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
      try (var topics = new KafkaTopics(kafka, plan.input())) {
        known.addAll(topics.partitions());
      } catch (PaylakeException reportedByTheReaders) {
        return Set.copyOf(known);
      }
    }
    return Set.copyOf(known);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new KafkaPartitionSplitSerializer();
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
