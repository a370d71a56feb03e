package io.paylake.ingest.kafka;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.KafkaMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the newest messages of an input's topics, with no group, so that no offset moves. */
public final class TopicSampler {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final long MOST_KEPT_BYTES = 128 << 20;

  private final SourceConfig.Kafka kafka;
  private final String block;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> starts;

  /** Where each partition ends that holds any message. */
  private final Map<TopicPartition, Long> ends;

  /** Asks the brokers for the partitions and their offsets. */
  public TopicSampler(SourceConfig.Kafka kafka, String block) {
    this.kafka = kafka;
    this.block = block;
    try (var topics = new KafkaTopics(kafka, block)) {
      partitions = topics.partitions();
      starts = topics.offsets(partitions, OffsetSpec.earliest());
      ends = new HashMap<>(topics.offsets(partitions, OffsetSpec.latest()));
    }
    ends.entrySet().removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), 0L));
  }

  /** Names the topics, for messages. */
  public String names() {
    return String.join(", ", partitions.stream().map(TopicPartition::topic).distinct().toList());
  }

  /** Returns whether a sample of this size leaves out some messages. */
  public boolean hasMoreThan(int size) {
    return ends.entrySet().stream()
        .anyMatch(end -> end.getValue() - starts.getOrDefault(end.getKey(), 0L) > shareOf(size));
  }

  private long shareOf(int size) {
    return Math.max(1, size / ends.size());
  }

  /** Returns about {@code size} messages, or fewer if they are too large to keep in memory. */
  public List<KafkaMessage> take(int size) {
    List<KafkaMessage> messages = new ArrayList<>();
    read(size, MOST_KEPT_BYTES, messages::add);
    return messages;
  }

  /** Hands over about {@code size} messages, an equal share from each partition that has any. */
  public void forEach(int size, Consumer<KafkaMessage> out) {
    read(size, Long.MAX_VALUE, out);
  }

  private void read(int size, long mostBytes, Consumer<KafkaMessage> out) {
    if (ends.isEmpty()) {
      return;
    }
    Properties properties = KafkaTopics.consumerProperties(kafka);
    properties.remove("group.id");
    // Closing waits for the last fetch, which the broker would hold back for half a second.
    properties.put("fetch.max.wait.ms", "20");
    try (var consumer = new KafkaConsumer<byte[], byte[]>(properties)) {
      long share = shareOf(size);
      consumer.assign(ends.keySet());
      ends.forEach(
          (partition, end) ->
              consumer.seek(partition, Math.max(starts.getOrDefault(partition, 0L), end - share)));
      poll(consumer, mostBytes, out);
    } catch (KafkaException e) {
      throw new PaylakeException(
          block + ".kafka: " + names() + " cannot be read: " + e.getMessage());
    }
  }

  private void poll(
      KafkaConsumer<byte[], byte[]> consumer, long mostBytes, Consumer<KafkaMessage> out) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    long bytes = 0;
    boolean any = false;
    while (bytes < mostBytes && pauseFinished(consumer)) {
      if (System.nanoTime() - deadline > 0) {
        if (!any) {
          throw new KafkaException("no message arrived in " + PATIENCE.toSeconds() + " s.");
        }
        return;
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
        var partition = new TopicPartition(record.topic(), record.partition());
        if (record.offset() < ends.getOrDefault(partition, 0L)) {
          out.accept(KafkaTopics.messageOf(partition.toString(), record));
          bytes += record.serializedValueSize();
          any = true;
        }
      }
    }
  }

  /** Returns whether any partition is not yet read to its end. */
  private boolean pauseFinished(KafkaConsumer<?, ?> consumer) {
    ends.forEach(
        (partition, end) -> {
          if (consumer.position(partition) >= end) {
            consumer.pause(List.of(partition));
          }
        });
    return consumer.paused().size() < ends.size();
  }
}
