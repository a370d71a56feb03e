package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.PerInput;
import io.paylake.common.config.Passthrough;
import io.paylake.ingest.kafka.KafkaTopics;
import io.paylake.ingest.kafka.TopicWriter;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic for each input. Records are JSON, keyed by order id and stamped with their arrival. */
public final class KafkaDestination implements Destination {
  private final PerInput<Topic> topics;
  private final Map<Input, TopicWriter> writers = new EnumMap<>(Input.class);

  /** A topic, and how to reach its cluster. */
  public record Topic(String bootstrapServers, String name, Passthrough properties) {
    public Topic(String bootstrapServers, String name) {
      this(bootstrapServers, name, Passthrough.NONE);
    }
  }

  /** Connects, and creates each topic that is missing with this many partitions. */
  public KafkaDestination(Topic orders, Topic payments, int partitions) {
    this.topics =
        PerInput.of(
            input ->
                switch (input) {
                  case ORDERS -> orders;
                  case PAYMENTS -> payments;
                });
    try {
      for (Input input : Input.values()) {
        writers.put(input, connect(topics.get(input), partitions));
      }
    } catch (PaylakeException e) {
      close();
      throw e;
    }
  }

  /** Writes to the topics {@code orders} and {@code payments}. */
  public static KafkaDestination at(String bootstrapServers, int partitions) {
    return new KafkaDestination(
        new Topic(bootstrapServers, Input.ORDERS.label()),
        new Topic(bootstrapServers, Input.PAYMENTS.label()),
        partitions);
  }

  @Override
  public SampleFormat format() {
    return SampleFormat.JSON;
  }

  @Override
  public void send(Input input, String orderId, long arrival, byte[] record) {
    requireNonNull(writers.get(input))
        .send(
            new ProducerRecord<>(
                topics.get(input).name(), null, arrival, orderId.getBytes(UTF_8), record));
  }

  @Override
  public void flush() {
    writers.values().forEach(TopicWriter::flush);
  }

  /** Drops what has not been flushed. */
  @Override
  public void close() {
    writers.values().forEach(TopicWriter::close);
  }

  private static TopicWriter connect(Topic topic, int partitions) {
    Properties settings =
        KafkaTopics.clientProperties(topic.bootstrapServers(), topic.properties());
    settings.putIfAbsent("linger.ms", 20);
    settings.putIfAbsent("batch.size", 1 << 18);
    var wanted = new NewTopic(topic.name(), Optional.of(partitions), Optional.empty());
    return new TopicWriter(settings, wanted, cause -> failure(topic, cause));
  }

  private static PaylakeException failure(Topic topic, Exception cause) {
    return new PaylakeException(
        "Topic \"%s\" at %s cannot be written: %s%nCheck the address, and that Kafka is running."
            .formatted(
                topic.name(), topic.bootstrapServers(), KafkaTopics.reasonWithoutSecrets(cause)));
  }
}
