package io.paylake.ingest.kafka;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.KafkaMessage;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Some offsets of some partitions, which are read with no group, so that no offset moves. */
record OffsetRanges(
    SourceConfig.Kafka kafka,
    String block,
    Map<TopicPartition, Long> starts,
    Map<TopicPartition, Long> ends) {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Hands over each message, until the receiver returns false. */
  void read(Predicate<KafkaMessage> receiver) {
    Properties properties = KafkaTopics.consumerProperties(kafka);
    properties.remove("group.id");
    // Closing waits for the last fetch, which the broker would hold back for half a second.
    properties.put("fetch.max.wait.ms", "20");
    try (var consumer = new KafkaConsumer<byte[], byte[]>(properties)) {
      consumer.assign(starts.keySet());
      starts.forEach(consumer::seek);
      poll(consumer, receiver);
    } catch (KafkaException e) {
      String topics =
          String.join(
              ", ", starts.keySet().stream().map(TopicPartition::topic).distinct().toList());
      throw new PaylakeException(
          block + ".kafka: " + topics + " cannot be read: " + e.getMessage());
    }
  }

  private void poll(KafkaConsumer<byte[], byte[]> consumer, Predicate<KafkaMessage> receiver) {
    long heardAt = System.nanoTime();
    while (pauseFinished(consumer)) {
      if (System.nanoTime() - heardAt > PATIENCE.toNanos()) {
        throw new KafkaException("no message arrived in " + PATIENCE.toSeconds() + " s.");
      }
      var records = consumer.poll(Duration.ofMillis(200));
      for (TopicPartition partition : records.partitions()) {
        String name = partition.toString();
        long end = endOf(partition);
        for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
          if (record.offset() < end && !receiver.test(KafkaTopics.messageOf(name, record))) {
            return;
          }
        }
        heardAt = System.nanoTime();
      }
    }
  }

  /** Returns whether any partition is not yet read to its end. */
  private boolean pauseFinished(KafkaConsumer<?, ?> consumer) {
    consumer.pause(
        starts.keySet().stream()
            .filter(partition -> consumer.position(partition) >= endOf(partition))
            .toList());
    return consumer.paused().size() < starts.size();
  }

  private long endOf(TopicPartition partition) {
    return ends.getOrDefault(partition, 0L);
  }
}
