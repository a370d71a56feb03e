package io.paylake.ingest.kafka;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Passthrough;
import io.paylake.common.config.SourceConfig;
import io.paylake.common.config.Suggestions;
import io.paylake.formats.KafkaMessage;
import io.paylake.formats.message.ConfluentFrame;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;

/** Asks the brokers about an input's topics, with errors that name the setting to look at. */
public final class KafkaTopics implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 8_000;

  private final SourceConfig.Kafka kafka;
  private final String key;
  private final Admin admin;

  public KafkaTopics(SourceConfig.Kafka kafka, String block) {
    this.kafka = kafka;
    this.key = block + ".kafka";
    Properties properties = clientProperties(kafka);
    properties.putIfAbsent("default.api.timeout.ms", Integer.toString(PATIENCE_MILLIS));
    properties.putIfAbsent("request.timeout.ms", properties.get("default.api.timeout.ms"));
    try {
      this.admin = Admin.create(properties);
    } catch (KafkaException e) {
      throw new ConfigException(key + ": no client can be made: " + reasonWithoutSecrets(e));
    }
  }

  /** Returns what any client of this input's brokers needs. */
  public static Properties clientProperties(SourceConfig.Kafka kafka) {
    return clientProperties(kafka.bootstrapServers(), kafka.properties());
  }

  public static Properties clientProperties(String bootstrapServers, Passthrough users) {
    var properties = new Properties();
    properties.putAll(users.values());
    properties.put("bootstrap.servers", bootstrapServers);
    properties.putIfAbsent("enable.metrics.push", "false");
    properties.putIfAbsent("metric.reporters", "");
    return properties;
  }

  /** Returns the properties of a consumer that reads committed records and skips no gap. */
  public static Properties consumerProperties(SourceConfig.Kafka kafka) {
    Properties properties = clientProperties(kafka);
    String bytes = "org.apache.kafka.common.serialization.ByteArrayDeserializer";
    properties.put("key.deserializer", bytes);
    properties.put("value.deserializer", bytes);
    properties.put("enable.auto.commit", "false");
    properties.put("auto.offset.reset", "none");
    properties.put("isolation.level", "read_committed");
    properties.put("allow.auto.create.topics", "false");
    properties.putIfAbsent("max.poll.records", "16384");
    properties.putIfAbsent("receive.buffer.bytes", "-1");
    return properties;
  }

  /** Returns a record of the partition with this name. A timestamp of zero or less is none. */
  public static KafkaMessage messageOf(String partition, ConsumerRecord<byte[], byte[]> record) {
    Header frame = record.headers().lastHeader(ConfluentFrame.HEADER);
    return new KafkaMessage(
        record.key(),
        record.value(),
        frame == null ? null : frame.value(),
        new SourcePosition(
            partition, record.offset(), record.timestamp() > 0 ? record.timestamp() : Times.NONE));
  }

  /** Returns every partition of the input. Fails when a named topic, or any match, is missing. */
  public List<TopicPartition> partitions() {
    return partitionsOf(describe());
  }

  public static List<TopicPartition> partitionsOf(Collection<TopicDescription> topics) {
    return topics.stream()
        .flatMap(t -> t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
        .toList();
  }

  public Collection<TopicDescription> describe() {
    Set<String> existing = await(admin.listTopics().names());
    for (String topic : kafka.topics()) {
      if (!existing.contains(topic)) {
        throw new ConfigException(
            "%s.topic is \"%s\", but %s has no such topic that this client may read.%s"
                .formatted(
                    key, topic, kafka.bootstrapServers(), Suggestions.didYouMean(topic, existing)));
      }
    }
    List<String> topics = existing.stream().filter(kafka::subscribes).sorted().toList();
    if (topics.isEmpty()) {
      throw new ConfigException(
          "%s.topic-pattern is \"%s\", but no topic on %s matches it."
              .formatted(key, kafka.topicPattern(), kafka.bootstrapServers()));
    }
    return await(admin.describeTopics(topics).allTopicNames()).values();
  }

  /** Returns an offset for each partition; -1 where a timestamp is past the last record. */
  public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    var committedOnly = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listOffsets(each(partitions, spec), committedOnly).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  /** Returns the {@code retention.ms} of the topics whose settings this client may read. */
  public Map<String, Long> retentionMillis(Collection<TopicPartition> partitions) {
    return settings(partitions, "retention.ms").entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, topic -> Long.valueOf(topic.getValue())));
  }

  /** Returns those of such topics that are compacted. */
  Set<String> compacted(Collection<TopicPartition> partitions) {
    return settings(partitions, "cleanup.policy").entrySet().stream()
        .filter(topic -> topic.getValue().contains("compact"))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private Map<String, String> settings(Collection<TopicPartition> partitions, String name) {
    var topics =
        partitions.stream()
            .map(partition -> new ConfigResource(ConfigResource.Type.TOPIC, partition.topic()))
            .collect(Collectors.toSet());
    Map<String, String> values = new HashMap<>();
    try {
      await(admin.describeConfigs(topics).all())
          .forEach(
              (topic, settings) -> {
                var setting = settings.get(name);
                if (setting != null && setting.value() != null) {
                  values.put(topic.name(), setting.value());
                }
              });
      return values;
    } catch (PaylakeException refused) {
      return Map.of();
    }
  }

  /**
   * Returns where each partition ends, open transactions included, leaving out those whose leader
   * does not answer in time.
   */
  public Map<TopicPartition, Long> reachableEnds(
      Collection<TopicPartition> partitions, int timeoutMillis) throws InterruptedException {
    var options = new ListOffsetsOptions().timeoutMs(timeoutMillis);
    var answers = admin.listOffsets(each(partitions, OffsetSpec.latest()), options);
    Map<TopicPartition, Long> ends = new HashMap<>();
    for (TopicPartition partition : partitions) {
      try {
        ends.put(partition, answers.partitionResult(partition).get().offset());
      } catch (ExecutionException unanswered) {
        ends.remove(partition);
      }
    }
    return ends;
  }

  public void commit(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    await(admin.alterConsumerGroupOffsets(group, offsets).all());
  }

  static Map<TopicPartition, OffsetSpec> each(
      Collection<TopicPartition> partitions, OffsetSpec spec) {
    return partitions.stream().collect(Collectors.toMap(partition -> partition, unused -> spec));
  }

  private <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PaylakeException("Interrupted while waiting for " + kafka.bootstrapServers(), e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw Outages.withoutCause(
            ("%s.bootstrap-servers is \"%s\", but no broker answers there. Check the address, that"
                    + " the broker is up, and security.protocol in %s.properties.")
                .formatted(key, kafka.bootstrapServers(), key),
            e);
      }
      throw Outages.withoutCause(
          "%s: %s refused the request: %s Check %s.properties."
              .formatted(key, kafka.bootstrapServers(), reasonWithoutSecrets(e), key),
          e);
    }
  }

  /** Kafka's JAAS parser quotes the word at which it stopped, which may be the password. */
  public static String reasonWithoutSecrets(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    for (StackTraceElement frame : root.getStackTrace()) {
      if (frame.getClassName().contains("Jaas")) {
        return "sasl.jaas.config is missing or malformed. Its form is: the login module's class,"
            + " then required username=\"...\" password=\"...\";";
      }
    }
    return String.valueOf(root.getMessage());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
