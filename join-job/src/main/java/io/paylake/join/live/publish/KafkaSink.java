package io.paylake.join.live.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.LiveConfig;
import io.paylake.ingest.source.KafkaTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends messages to one topic, through an idempotent producer. */
final class KafkaSink implements Sink {
  private static final int CONNECT_MILLIS = 8_000;
  private static final long RECALL_PATIENCE_MILLIS = 60_000;

  private final LiveConfig.Kafka kafka;
  private final Properties client;
  private final KafkaProducer<byte[], byte[]> producer;
  private final List<TopicPartition> partitions;
  private final AtomicReference<Exception> firstFailure = new AtomicReference<>();

  KafkaSink(LiveConfig.Kafka kafka) {
    this.kafka = kafka;
    this.client = KafkaTopics.clientProperties(kafka.bootstrapServers(), kafka.properties());
    var settings = new Properties();
    settings.putAll(Map.of("batch.size", 1 << 17, "compression.type", "lz4"));
    settings.putAll(client);
    settings.putAll(Map.of("enable.idempotence", "true", "acks", "all"));
    try {
      producer =
          new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    } catch (KafkaException e) {
      throw failure(kafka, e);
    }
    try {
      partitions = prepareTopic();
    } catch (ExecutionException | InterruptedException | KafkaException e) {
      close();
      throw failure(kafka, e);
    }
  }

  static void probe(LiveConfig.Kafka kafka) {
    try (Admin admin =
        Admin.create(KafkaTopics.clientProperties(kafka.bootstrapServers(), kafka.properties()))) {
      topics(admin);
    } catch (ExecutionException | InterruptedException | KafkaException e) {
      throw failure(kafka, e);
    }
  }

  private static Set<String> topics(Admin admin) throws ExecutionException, InterruptedException {
    return admin.listTopics(new ListTopicsOptions().timeoutMs(CONNECT_MILLIS)).names().get();
  }

  private List<TopicPartition> prepareTopic() throws ExecutionException, InterruptedException {
    Admin admin = Admin.create(client);
    try {
      if (!topics(admin).contains(kafka.topic())) {
        var topic =
            new NewTopic(kafka.topic(), Optional.empty(), Optional.empty())
                .configs(Map.of("cleanup.policy", "compact,delete"));
        admin.createTopics(List.of(topic)).all().get();
      }
      List<TopicPartition> all =
          producer.partitionsFor(kafka.topic()).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      // This waits for the leaders of a new topic, which would refuse a first batch.
      admin.listOffsets(each(all, OffsetSpec.latest())).all().get();
      return all;
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static <V> Map<TopicPartition, V> each(List<TopicPartition> partitions, V value) {
    return partitions.stream().collect(toMap(partition -> partition, unused -> value));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
  public void send(Message message) {
    check();
    byte[] key = message.key().getBytes(UTF_8);
    producer.send(
        new ProducerRecord<>(kafka.topic(), key, message.value().getBytes(UTF_8)),
        (metadata, failure) -> firstFailure.compareAndSet(null, failure));
  }

  @Override
  public void flush() {
    producer.flush();
    check();
  }

  @Override
  public void recall(long since, Feed.Memory memory) {
    var settings = new Properties();
    settings.putAll(client);
    settings.putAll(Map.of("enable.auto.commit", "false", "auto.offset.reset", "earliest"));
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
      var starts = consumer.offsetsForTimes(each(partitions, since));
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

  private static void recall(ConsumerRecord<byte[], byte[]> record, Feed.Memory memory) {
    Map<String, String> key = record.key() == null ? Map.of() : Message.parseKey(record.key());
    String type = key.get(Message.TYPE);
    if (Kind.UNPAID_ALERTS.label().equals(type)) {
      memory.alerted(key.getOrDefault("order_id", ""));
    } else if (Kind.UNPAID_BY_USER.label().equals(type)) {
      long minute = Instant.parse(key.get("minute")).toEpochMilli();
      memory.listed(minute, key.getOrDefault("user_id", ""));
    }
  }

  private void check() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw failure(kafka, failure);
    }
  }

  private static PaylakeException failure(LiveConfig.Kafka kafka, Exception cause) {
    return new PaylakeException(
        ("live.kafka: the topic \"%s\" on %s cannot be used: %s%nCheck the address, that the broker"
                + " is up, and that live.kafka.properties allow writing and reading the topic.")
            .formatted(
                kafka.topic(), kafka.bootstrapServers(), KafkaTopics.reasonWithoutSecrets(cause)));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
