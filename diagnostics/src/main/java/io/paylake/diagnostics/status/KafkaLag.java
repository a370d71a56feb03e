package io.paylake.diagnostics.status;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PaylakeException;
import io.paylake.common.Progress;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Passthrough;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.kafka.KafkaTopics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What the brokers hold beyond an input's last commit.
 *
 * @param partitions by name; empty for files, and when the brokers do not answer
 * @param fault why the brokers could not be asked
 */
record KafkaLag(Map<String, Unread> partitions, @Nullable String fault) {
  static final KafkaLag UNKNOWN = new KafkaLag(Map.of(), null);

  private static final long PATIENCE_MILLIS = 3_000;

  /**
   * The rest of one partition.
   *
   * @param deleted records that retention removed before they were committed
   * @param headroomMillis the time until retention may remove the oldest unread record, if known
   * @param retentionMillis the topic's {@code retention.ms}; negative if unlimited or unknown
   */
  record Unread(long records, long deleted, @Nullable Long headroomMillis, long retentionMillis) {}

  /** Asks the brokers of all an input's blocks. */
  static KafkaLag ask(List<BlockConfig> blocks, Progress progress, long now) {
    Map<String, Unread> partitions = new HashMap<>();
    for (BlockConfig block : blocks) {
      KafkaLag lag =
          block.source() instanceof SourceConfig.Kafka kafka
              ? ask(block, kafka, progress, now)
              : UNKNOWN;
      if (lag.fault != null) {
        return lag;
      }
      partitions.putAll(lag.partitions);
    }
    return new KafkaLag(partitions, null);
  }

  private static KafkaLag ask(
      BlockConfig block, SourceConfig.Kafka configured, Progress progress, long now) {
    SourceConfig.Kafka kafka = impatient(configured);
    Map<String, Long> committed =
        progress.partitions().stream()
            .collect(Collectors.toMap(PartitionProgress::partition, PartitionProgress::position));
    try (var topics = new KafkaTopics(kafka, block.label())) {
      List<TopicPartition> all = topics.partitions();
      Map<TopicPartition, Long> starts = topics.offsets(all, OffsetSpec.earliest());
      Map<TopicPartition, Long> ends = topics.offsets(all, OffsetSpec.latest());
      Map<String, Long> retentions = topics.retentionMillis(all);
      Map<TopicPartition, Long> next = new HashMap<>();
      starts.forEach(
          (each, start) -> {
            long offset =
                Math.max(start, committed.getOrDefault(block.qualify(each.toString()), -1L));
            if (offset < ends.getOrDefault(each, offset)) {
              next.put(each, offset);
            }
          });
      Map<TopicPartition, Long> times = timestampsAt(kafka, next);
      Map<String, Unread> unread = new HashMap<>();
      for (TopicPartition each : all) {
        long position = committed.getOrDefault(block.qualify(each.toString()), -1L);
        long retention = retentions.getOrDefault(each.topic(), -1L);
        Long age = next.containsKey(each) ? ageOf(times.get(each), now) : Long.valueOf(0);
        unread.put(
            block.qualify(each.toString()),
            new Unread(
                next.containsKey(each) ? ends.getOrDefault(each, 0L) - next.get(each) : 0,
                position < 0 ? 0 : Math.max(0, starts.getOrDefault(each, 0L) - position),
                retention < 0 || age == null ? null : Math.max(0, retention - age),
                retention));
      }
      return new KafkaLag(unread, null);
    } catch (PaylakeException e) {
      return new KafkaLag(Map.of(), e.getMessage());
    }
  }

  private static @Nullable Long ageOf(@Nullable Long timestamp, long now) {
    return timestamp == null || timestamp < 0 ? null : Math.max(0, now - timestamp);
  }

  private static SourceConfig.Kafka impatient(SourceConfig.Kafka kafka) {
    Map<String, String> properties = new HashMap<>(kafka.properties().values());
    properties.putIfAbsent("default.api.timeout.ms", Long.toString(PATIENCE_MILLIS));
    properties.putIfAbsent("request.timeout.ms", properties.get("default.api.timeout.ms"));
    return new SourceConfig.Kafka(
        kafka.bootstrapServers(),
        kafka.topics(),
        kafka.topicPattern(),
        kafka.groupId(),
        kafka.startMillis(),
        new Passthrough(properties));
  }

  /** Returns the timestamp of the record at each offset, where one can be fetched in time. */
  private static Map<TopicPartition, Long> timestampsAt(
      SourceConfig.Kafka kafka, Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, Long> times = new HashMap<>();
    if (offsets.isEmpty()) {
      return times;
    }
    Properties properties = KafkaTopics.consumerProperties(kafka);
    properties.put("max.poll.records", "1");
    properties.put("fetch.max.wait.ms", "0");
    try (var consumer = new KafkaConsumer<byte[], byte[]>(properties)) {
      consumer.assign(offsets.keySet());
      offsets.forEach(consumer::seek);
      long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
      while (times.size() < offsets.size() && System.currentTimeMillis() < deadline) {
        var records = consumer.poll(Duration.ofMillis(100));
        records.partitions().forEach(p -> times.put(p, records.records(p).get(0).timestamp()));
        consumer.pause(records.partitions());
      }
      return times;
    } catch (KafkaException unreadable) {
      return times;
    }
  }

  /** Returns the number of unread records, or null if it is not known. */
  @Nullable Long records() {
    return partitions.isEmpty()
        ? null
        : partitions.values().stream().mapToLong(Unread::records).sum();
  }

  @Nullable Long headroomMillis() {
    return partitions.values().stream()
        .map(Unread::headroomMillis)
        .filter(Objects::nonNull)
        .min(Long::compare)
        .orElse(null);
  }
}
