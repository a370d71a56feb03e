package io.paylake.ingest.kafka;

import io.paylake.common.PaylakeException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A producer for one topic, which it creates if need be. The first failed send fails all later. */
public final class TopicWriter implements AutoCloseable {
  private static final int CONNECT_MILLIS = 8_000;

  private final Function<Exception, PaylakeException> explain;
  private final KafkaProducer<byte[], byte[]> producer;
  private final List<TopicPartition> partitions;
  private final AtomicReference<Exception> firstFailure = new AtomicReference<>();

  /** Connects. {@code explain} puts each failure into the user's words. */
  public TopicWriter(
      Properties settings, NewTopic topic, Function<Exception, PaylakeException> explain) {
    this.explain = explain;
    try {
      producer =
          new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    } catch (KafkaException e) {
      throw explain.apply(e);
    }
    try {
      partitions = prepare(settings, topic);
    } catch (ExecutionException | InterruptedException | KafkaException e) {
      close();
      throw explain.apply(e);
    }
  }

  /** Lists the topics, and gives up soon if no broker answers. */
  public static Set<String> topics(Admin admin) throws ExecutionException, InterruptedException {
    return admin.listTopics(new ListTopicsOptions().timeoutMs(CONNECT_MILLIS)).names().get();
  }

  private List<TopicPartition> prepare(Properties settings, NewTopic topic)
      throws ExecutionException, InterruptedException {
    Admin admin = Admin.create(settings);
    try {
      if (!topics(admin).contains(topic.name())) {
        admin.createTopics(List.of(topic)).all().get();
      }
      List<TopicPartition> all =
          producer.partitionsFor(topic.name()).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      // This waits for the leaders of a new topic. A partition that refuses its first batch and
      // takes the second leaves the first stuck.
      admin.listOffsets(KafkaTopics.each(all, OffsetSpec.latest())).all().get();
      return all;
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  public List<TopicPartition> partitions() {
    return partitions;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
  public void send(ProducerRecord<byte[], byte[]> record) {
    check();
    producer.send(record, (metadata, failure) -> firstFailure.compareAndSet(null, failure));
  }

  /** Returns once the brokers have all that was sent. */
  public void flush() {
    producer.flush();
    check();
  }

  private void check() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw explain.apply(failure);
    }
  }

  /** Drops what was not flushed. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
