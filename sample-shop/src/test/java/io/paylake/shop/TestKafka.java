package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Topics and records on a broker: the one that all tests share, or a test's own. */
public record TestKafka(String bootstrapServers) {
  private static final AtomicInteger TOPICS = new AtomicInteger();

  /** Returns the broker that starts on first use and ends with the JVM. Never stop it. */
  public static TestKafka shared() {
    return Shared.KAFKA;
  }

  /** Creates a topic whose name starts with the prefix and is used by no other test. */
  public String createTopic(String prefix, int partitions) {
    String name = prefix + "-" + TOPICS.incrementAndGet();
    try (Admin admin = admin()) {
      await(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all());
    }
    // A producer waits until the broker knows the topic, which an admin client does not.
    try (var producer = producer(Map.of());
        Admin admin = admin()) {
      producer.partitionsFor(name);
      Map<TopicPartition, OffsetSpec> ends =
          IntStream.range(0, partitions)
              .boxed()
              .collect(
                  Collectors.toMap(
                      index -> new TopicPartition(name, index), index -> OffsetSpec.latest()));
      await(admin.listOffsets(ends).all());
    }
    return name;
  }

  /** Sends text to one partition, in order, stamped with the wall clock. */
  public void send(String topic, int partition, String... values) {
    send(
        Arrays.stream(values)
            .map(
                value ->
                    new ProducerRecord<byte[], byte[]>(
                        topic, partition, null, value.getBytes(UTF_8)))
            .toList());
  }

  /** Sends records and returns once the broker has them all. */
  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    try (var producer = producer(Map.of())) {
      records.stream().map(producer::send).toList().forEach(TestKafka::await);
    }
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, Object> overrides) {
    var settings = new HashMap<>(clientSettings());
    settings.putAll(overrides);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public Admin admin() {
    return Admin.create(clientSettings());
  }

  private Map<String, Object> clientSettings() {
    return Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", 10);
  }

  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static final class Shared {
    static final TestKafka KAFKA = start();

    private static TestKafka start() {
      try {
        Path folder = Files.createTempDirectory(Path.of("target"), "broker");
        return new TestKafka(LocalBroker.start(folder).bootstrapServers());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
