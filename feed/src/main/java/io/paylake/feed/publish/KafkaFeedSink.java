package io.paylake.feed.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.LiveConfig;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.kafka.TopicWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Sends messages to one topic, through an idempotent producer. */
final class KafkaFeedSink implements FeedSink {

  private static final long RECALL_PATIENCE_MILLIS = 60_000;

  private final LiveConfig.Kafka kafka;
  private final Properties client;
  private final TopicWriter writer;

  KafkaFeedSink(LiveConfig.Kafka kafka) {
    this.kafka = kafka;
    this.client = KafkaTopics.clientProperties(kafka.bootstrapServers(), kafka.properties());
    var settings = new Properties();
    settings.putAll(Map.of("batch.size", 1 << 17, "compression.type", "lz4"));
    settings.putAll(client);
    settings.putAll(Map.of("enable.idempotence", "true", "acks", "all"));
    var topic =
        new NewTopic(kafka.topic(), Optional.empty(), Optional.empty())
            .configs(Map.of("cleanup.policy", "compact,delete"));
    this.writer = new TopicWriter(settings, topic, cause -> failure(kafka, cause));
  }

  static void probe(LiveConfig.Kafka kafka) {
    try (Admin admin =
        Admin.create(KafkaTopics.clientProperties(kafka.bootstrapServers(), kafka.properties()))) {
      TopicWriter.topics(admin);
    } catch (ExecutionException | InterruptedException | KafkaException e) {
      throw failure(kafka, e);
    }
  }

  @Override
  public void send(FeedMessage message) {
    writer.send(
        new ProducerRecord<>(
            kafka.topic(), message.key().getBytes(UTF_8), message.value().getBytes(UTF_8)));
  }

  @Override
  public void flush() {
    writer.flush();
  }

  @Override
  public void recall(long since, FeedWriter.Memory memory) {
    var settings = new Properties();
    settings.putAll(client);
    settings.putAll(Map.of("enable.auto.commit", "false", "auto.offset.reset", "earliest"));
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      List<TopicPartition> partitions = writer.partitions();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
      var starts =
          consumer.offsetsForTimes(
              partitions.stream().collect(toMap(each -> each, unused -> since)));
      ends.forEach(
          (partition, end) -> {
            var start = starts.get(partition);
            consumer.seek(partition, start == null ? end : start.offset());
          });
      long heardAt = System.currentTimeMillis();
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        var records = consumer.poll(Duration.ofMillis(200));
        records.forEach(record -> recall(record, memory));
        if (!records.isEmpty()) {
          heardAt = System.currentTimeMillis();
        } else if (System.currentTimeMillis() - heardAt > RECALL_PATIENCE_MILLIS) {
          throw new TimeoutException("The topic's last messages were not delivered.");
        }
      }
    } catch (KafkaException e) {
      throw failure(kafka, e);
    }
  }

  private static void recall(ConsumerRecord<byte[], byte[]> record, FeedWriter.Memory memory) {
    JsonNode key = FeedMessage.parseKey(record.key());
    String type = key.path(FeedMessage.TYPE).asText();
    if (MessageKind.UNPAID_ALERTS.label().equals(type)) {
      memory.alerted(key.path("order_id").asText());
    } else if (MessageKind.UNPAID_BY_USER.label().equals(type)) {
      long minute = Instant.parse(key.path("minute").asText()).toEpochMilli();
      memory.listed(minute, key.path("user_id").asText());
    }
  }

  private static PaylakeException failure(LiveConfig.Kafka kafka, Exception cause) {
    return Outages.withoutCause(
        ("live.kafka: the topic \"%s\" on %s cannot be used: %s%nCheck the address, that the broker"
                + " is up, and that live.kafka.properties allow writing and reading the topic.")
            .formatted(
                kafka.topic(), kafka.bootstrapServers(), KafkaTopics.reasonWithoutSecrets(cause)),
        cause);
  }

  @Override
  public void close() {
    writer.close();
  }
}
