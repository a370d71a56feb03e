package io.paylake.bench.join;

import io.paylake.common.config.Config;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.KafkaDestination.Topic;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Traffic that a broker holds, in topics whose names start with a prefix. */
record Workload(Variant variant, Traffic traffic, String servers, String prefix, long events) {
  private static final long START = Instant.parse("2025-06-02T09:00:00Z").toEpochMilli();
  private static final int PARTITIONS = 4;

  /** The usual workload, and ways to make it harder. */
  enum Variant {
    USUAL,
    UUID_IDS,
    HOT_USER,
    LATE,
    DUPLICATES,
    /** The usual payments, and a failed attempt for every four of them. */
    FAILURES,
    /** The usual traffic, with the live feed on. */
    LIVE,
    /** Twenty orders a second, so that event time passes fifty times as fast. */
    SPARSE,
    /** All orders are placed within one minute. */
    BURST;

    Traffic traffic(long orders) {
      Traffic.Builder usual = Traffic.plain().start(START).orders(orders);
      Traffic.Builder varied =
          switch (this) {
            case USUAL, LIVE -> usual;
            case UUID_IDS -> usual.uuidIds(true);
            case HOT_USER -> usual.hotUser(0.5);
            case LATE -> usual.late(0.1);
            case DUPLICATES -> usual.duplicates(0.2);
            case FAILURES -> usual.failures(0.2);
            case SPARSE -> usual.rate(20);
            case BURST -> usual.rate(orders / 60.0);
          };
      return varied.build();
    }

    /** Returns whether a job that drops no repeats and corrects nothing can be right. */
    boolean isClean() {
      return this != LATE && this != DUPLICATES;
    }

    /** Returns whether the peers can be right, which would take failed attempts for payments. */
    boolean suitsPeers() {
      return isClean() && this != FAILURES;
    }

    @Override
    public String toString() {
      return Config.spelling(this);
    }
  }

  /** Sends the traffic, unless a note in the broker's folder says that all of it is there. */
  static Workload load(Variant variant, long orders, String servers, Path brokerFolder)
      throws IOException {
    Traffic traffic = variant.traffic(orders);
    Path note = brokerFolder.resolve(variant + "-" + orders + ".loaded");
    if (!Files.exists(note)) {
      // An interrupted load leaves its topics behind, so each attempt names its own.
      String prefix = variant + "-" + orders + "-" + System.currentTimeMillis();
      try (var topics =
          new KafkaDestination(
              new Topic(servers, prefix + "-orders"),
              new Topic(servers, prefix + "-payments"),
              PARTITIONS)) {
        var sender = new TrafficSender(traffic, topics);
        sender.play();
        Files.write(note, List.of(prefix, Long.toString(sender.rowsSent())));
      }
    }
    List<String> lines = Files.readAllLines(note);
    return new Workload(variant, traffic, servers, lines.get(0), Long.parseLong(lines.get(1)));
  }

  String ordersTopic() {
    return prefix + "-orders";
  }

  String paymentsTopic() {
    return prefix + "-payments";
  }
}
