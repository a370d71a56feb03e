package io.paylake.cli.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Passthrough;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic for each input. Records are JSON, keyed by order id and stamped with their arrival. */
public final class KafkaDestination implements Destination {
  private static final int CONNECT_MILLIS = 8_000;

  private final Writer orders;
  private final Writer payments;

  /** A topic, and how to reach its cluster. */
  public record Topic(String bootstrapServers, String name, Passthrough properties) {
    public Topic(String bootstrapServers, String name) {
      this(bootstrapServers, name, Passthrough.NONE);
    }
  }

  /** Connects, and creates each topic that is missing with this many partitions. */
  public KafkaDestination(Topic orders, Topic payments, int partitions) {
    this.orders = new Writer(orders, partitions);
    try {
      this.payments = new Writer(payments, partitions);
    } catch (PaylakeException e) {
      this.orders.close();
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
  public Format format() {
    return Format.JSON;
  }

  @Override
  public void send(Input input, String orderId, long arrival, byte[] record) {
    (input == Input.ORDERS ? orders : payments).send(orderId, arrival, record);
  }

  @Override
  public void flush() {
    orders.flush();
    payments.flush();
  }

  /** Drops what has not been flushed. */
  @Override
  public void close() {
    orders.close();
    payments.close();
  }

  private static final class Writer {
    private final Topic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<Exception> firstFailure = new AtomicReference<>();

    Writer(Topic topic, int partitions) {
      this.topic = topic;
      Map<String, Object> settings = new HashMap<>(Map.of("linger.ms", 20, "batch.size", 1 << 18));
      settings.putAll(topic.properties().values());
      settings.put("bootstrap.servers", topic.bootstrapServers());
      try (Admin admin = Admin.create(settings)) {
        var briefly = new ListTopicsOptions().timeoutMs(CONNECT_MILLIS);
        if (!admin.listTopics(briefly).names().get().contains(topic.name())) {
          var wanted = new NewTopic(topic.name(), Optional.of(partitions), Optional.empty());
          admin.createTopics(List.of(wanted)).all().get();
        }
        producer =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        awaitLeaders(admin);
      } catch (ExecutionException | InterruptedException | KafkaException e) {
        throw failure(e.getCause() != null ? e.getCause() : e);
      }
    }

    /** A partition that refuses its first batch and takes the second leaves the first stuck. */
    private void awaitLeaders(Admin admin) throws ExecutionException, InterruptedException {
      Map<TopicPartition, OffsetSpec> ends =
          producer.partitionsFor(topic.name()).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
      admin.listOffsets(ends).all().get();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
    void send(String key, long timestamp, byte[] value) {
      check();
      producer.send(
          new ProducerRecord<>(topic.name(), null, timestamp, key.getBytes(UTF_8), value),
          (metadata, failure) -> {
            if (failure != null) {
              firstFailure.compareAndSet(null, failure);
            }
          });
    }

    void flush() {
      producer.flush();
      check();
    }

    void close() {
      producer.close(Duration.ZERO);
    }

    private void check() {
      Exception failure = firstFailure.get();
      if (failure != null) {
        throw failure(failure);
      }
    }

    private PaylakeException failure(Throwable cause) {
      return new PaylakeException(
          "Topic \"%s\" at %s cannot be written: %s%nCheck the address, and that Kafka is running."
              .formatted(topic.name(), topic.bootstrapServers(), cause.getMessage()),
          cause);
    }
  }
}
