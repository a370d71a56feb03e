package io.paylake.cli.inspect;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.decode.Message;
import io.paylake.ingest.source.KafkaTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * The newest messages of an input's topics, read with no group, so that no offset moves.
 *
 * @param names the topics, for messages
 */
record TopicSample(String names, List<Message> messages) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final long MOST_BYTES = 128 << 20;

  static TopicSample take(SourceConfig.Kafka kafka, Input input, int size) {
    List<TopicPartition> partitions;
    Map<TopicPartition, Long> starts;
    Map<TopicPartition, Long> ends;
    try (var topics = new KafkaTopics(kafka, input)) {
      partitions = topics.partitions();
      starts = topics.offsets(partitions, OffsetSpec.earliest());
      ends = new HashMap<>(topics.offsets(partitions, OffsetSpec.latest()));
    }
    ends.entrySet().removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), 0L));
    String names =
        String.join(", ", partitions.stream().map(TopicPartition::topic).distinct().toList());
    if (ends.isEmpty()) {
      return new TopicSample(names, List.of());
    }
    Properties properties = KafkaTopics.consumerProperties(kafka);
    properties.remove("group.id");
    // Closing waits for the last fetch, which the broker would hold back for half a second.
    properties.put("fetch.max.wait.ms", "20");
    try (var consumer = new KafkaConsumer<byte[], byte[]>(properties)) {
      long each = Math.max(1, size / ends.size());
      consumer.assign(ends.keySet());
      ends.forEach(
          (partition, end) ->
              consumer.seek(partition, Math.max(starts.getOrDefault(partition, 0L), end - each)));
      return new TopicSample(names, read(consumer, ends));
    } catch (KafkaException e) {
      throw new PaylakeException(
          input.label() + ".kafka: " + names + " cannot be read: " + e.getMessage());
    }
  }

  private static List<Message> read(
      Consumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
    List<Message> messages = new ArrayList<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    long bytes = 0;
    while (bytes < MOST_BYTES
        && ends.entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      if (System.nanoTime() - deadline > 0) {
        if (messages.isEmpty()) {
          throw new KafkaException("no message arrived in " + PATIENCE.toSeconds() + " s.");
        }
        break;
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
        var partition = new TopicPartition(record.topic(), record.partition());
        if (record.offset() < ends.getOrDefault(partition, 0L)) {
          long time = record.timestamp() > 0 ? record.timestamp() : Times.NONE;
          var position = new SourcePosition(partition.toString(), record.offset(), time);
          messages.add(new Message(record.key(), record.value(), position));
          bytes += record.serializedValueSize();
        }
      }
    }
    return messages;
  }
}
