package io.paylake.diagnostics.advise;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.InputFiles;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.Reading;
import io.paylake.ingest.kafka.TopicSampler;
import io.paylake.ingest.time.DelayHistogram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Measures delays on the newest records of topics, or the first of files. It commits nothing. */
final class SampledDelays {

  private final Config config;
  private final int size;
  private final Delays delays = new Delays("a sample of the sources");

  private SampledDelays(Config config, int size) {
    this.config = config;
    this.size = size;
  }

  /** Reads about {@code size} rows of each input. */
  static Delays read(Config config, int size) {
    var sample = new SampledDelays(config, size);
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
    new TopicSampler(kafka, input)
        .forEach(
            size,
            message -> decoder.decode(message.key(), message.value(), message.position(), out));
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
