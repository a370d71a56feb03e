package io.paylake.cli.advise;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.Reading;
import io.paylake.ingest.decode.FileDecoder;
import io.paylake.ingest.decode.InputFiles;
import io.paylake.ingest.decode.MessageDecoder;
import io.paylake.ingest.source.KafkaTopics;
import io.paylake.ingest.time.DelayHistogram;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Measures delays on the newest records of topics, or the first of files. It commits nothing. */
public final class Sampled {
  private static final long PATIENCE_MILLIS = 30_000;

  private final Config config;
  private final int size;
  private final Delays delays = new Delays("a sample of the sources");

  private Sampled(Config config, int size) {
    this.config = config;
    this.size = size;
  }

  /** Reads about {@code size} rows of each input. */
  public static Delays read(Config config, int size) {
    var sample = new Sampled(config, size);
    sample.match(sample.measure(Input.ORDERS), sample.measure(Input.PAYMENTS));
    return sample.delays;
  }

  private List<Fact> measure(Input input) {
    List<Fact> facts = new ArrayList<>();
    Map<String, Long> newest = new HashMap<>();
    var arrival = new DelayHistogram();
    var disorder = new DelayHistogram();
    SourceConfig source = config.input(input).source();
    Consumer<Reading> measure =
        reading -> {
          if (reading instanceof Reading.Usable usable) {
            long time = usable.fact().time();
            SourcePosition position = usable.position();
            facts.add(usable.fact());
            long counted = time;
            if (position.sourceTime() != Times.NONE) {
              arrival.record(position.sourceTime() - time);
              counted = Math.min(time, position.sourceTime() + config.maxFutureMillis());
            }
            // An input's files are read one after another, under one watermark.
            String partition = source instanceof SourceConfig.Files ? "" : position.partition();
            disorder.record(newest.merge(partition, counted, Math::max) - counted);
          }
        };
    if (source instanceof SourceConfig.Kafka kafka) {
      readTails(kafka, input, measure);
    } else {
      readHead((SourceConfig.Files) source, input, measure);
    }
    arrival.takeBuckets().forEach(delays.arrival(input)::add);
    disorder.takeBuckets().forEach(delays.disorder(input)::add);
    return facts;
  }

  private void readHead(SourceConfig.Files files, Input input, Consumer<Reading> out) {
    int left = size;
    for (Path path : InputFiles.list(files)) {
      if (left > 0) {
        try (FileDecoder decoder = FileDecoder.open(config, input, path)) {
          for (Reading row = decoder.next(); row != null && left > 0; row = decoder.next()) {
            out.accept(row);
            left--;
          }
        }
      }
    }
  }

  private void readTails(SourceConfig.Kafka kafka, Input input, Consumer<Reading> out) {
    MessageDecoder decoder = MessageDecoder.create(config, input);
    try (var topics = new KafkaTopics(kafka, input)) {
      List<TopicPartition> partitions = topics.partitions();
      Map<TopicPartition, Long> starts = topics.offsets(partitions, OffsetSpec.earliest());
      Map<TopicPartition, Long> ends = topics.offsets(partitions, OffsetSpec.latest());
      try (var consumer =
          new KafkaConsumer<byte[], byte[]>(KafkaTopics.consumerProperties(kafka))) {
        consumer.assign(partitions);
        long share = Math.max(1, size / partitions.size());
        ends.forEach(
            (p, end) -> consumer.seek(p, Math.max(starts.getOrDefault(p, 0L), end - share)));
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        while (pauseFinished(consumer, ends) && System.currentTimeMillis() < deadline) {
          for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofMillis(200))) {
            long sent = message.timestamp() < 0 ? Times.NONE : message.timestamp();
            String partition = message.topic() + "-" + message.partition();
            var position = new SourcePosition(partition, message.offset(), sent);
            decoder.decode(message.key(), message.value(), position, out);
          }
        }
      }
    }
  }

  /** Returns whether any partition is not yet read to its end. */
  private static boolean pauseFinished(
      KafkaConsumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
    ends.forEach(
        (partition, end) -> {
          if (consumer.position(partition) >= end) {
            consumer.pause(List.of(partition));
          }
        });
    return consumer.paused().size() < ends.size();
  }

  /** Only a payment from within the sampled orders' span shows whether it has an order. */
  private void match(List<Fact> orders, List<Fact> payments) {
    Map<String, Order> byId = new HashMap<>();
    orders.forEach(order -> byId.putIfAbsent(order.orderId(), (Order) order));
    var span = orders.stream().mapToLong(Fact::time).summaryStatistics();
    for (Fact payment : payments) {
      Order order = byId.get(payment.orderId());
      if (payment.time() >= span.getMin() && payment.time() <= span.getMax()) {
        delays.addPayments(1);
        if (order != null && config.rules().counts(order, (Payment) payment)) {
          long step = Math.max(1, config.rules().windowMillis() / 100);
          delays.timeToPay().add((payment.time() - order.time()) / step * step, 1);
        }
      }
    }
  }
}
