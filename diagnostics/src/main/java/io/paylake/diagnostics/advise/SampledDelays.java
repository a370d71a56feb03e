package io.paylake.diagnostics.advise;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.diagnostics.setup.BlockReadings;
import io.paylake.ingest.Reading;
import io.paylake.ingest.time.DelayHistogram;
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

  /** Reads about {@code size} rows of each block. */
  static Delays read(Config config, int size) {
    var sample = new SampledDelays(config, size);
    sample.match(sample.measure(Input.ORDERS), sample.measure(Input.PAYMENTS));
    return sample.delays;
  }

  private List<Fact> measure(Input input) {
    return config.blocks(input).stream().flatMap(block -> measure(block).stream()).toList();
  }

  private List<Fact> measure(BlockConfig block) {
    List<Fact> facts = new ArrayList<>();
    Map<String, Long> newest = new HashMap<>();
    var arrival = new DelayHistogram();
    var disorder = new DelayHistogram();
    SourceConfig source = block.source();
    Consumer<Reading> measure =
        reading -> {
          if (reading instanceof Reading.Usable usable) {
            long time = usable.fact().time();
            SourcePosition position = usable.position();
            facts.add(usable.fact());
            // A block's files are read one after another, under one watermark.
            String partition = source instanceof SourceConfig.Files ? "" : position.partition();
            if (config.rules().updatesOlderRow(usable.fact())
                && time <= newest.getOrDefault(partition, Times.NONE)) {
              return;
            }
            long counted = time;
            if (position.sourceTime() != Times.NONE) {
              arrival.record(position.sourceTime() - time);
              counted = Math.min(time, position.sourceTime() + config.maxFutureMillis());
            }

            disorder.record(newest.merge(partition, counted, Math::max) - counted);
          }
        };
    BlockReadings.forEach(config, block, size, measure);
    arrival.takeBuckets().forEach((millis, records) -> delays.addArrival(block, millis, records));
    disorder.takeBuckets().forEach((millis, records) -> delays.addDisorder(block, millis, records));
    return facts;
  }

  /**
   * Only a payment from within the sampled orders' span shows whether it has an order. Failed
   * attempts move the watermark too, but are no payments.
   */
  private void match(List<Fact> orders, List<Fact> payments) {
    Map<String, Order> byId = new HashMap<>();
    orders.forEach(order -> byId.putIfAbsent(order.orderId(), (Order) order));
    var span = orders.stream().mapToLong(Fact::time).summaryStatistics();
    for (Fact payment : payments) {
      Order order = byId.get(payment.orderId());
      if (!payment.failed() && payment.time() >= span.getMin() && payment.time() <= span.getMax()) {
        delays.addPayments(1);
        if (order != null && config.rules().counts(order, (Payment) payment)) {
          long step = Math.max(1, config.rules().windowMillis() / 100);
          delays.timeToPay().add((payment.time() - order.time()) / step * step, 1);
        }
      }
    }
  }
}
