package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.KafkaDestination.Topic;
import io.paylake.shop.TestKafka;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import java.nio.file.Path;
import java.time.Instant;

/** Three hours of late and doubled traffic with a known answer, sent to Kafka in parts. */
final class ClusterShop implements AutoCloseable {
  /** Stands in every Kafka client's settings, and must show nowhere. */
  static final String KAFKA_SECRET = "secret-of-the-kafka-key";

  static final String WEBHOOK_SECRET = "secret-of-the-webhook";

  private static final long START = Instant.parse("2026-03-02T08:00:00Z").toEpochMilli();
  private static final int PARTITIONS = 3;

  private final Traffic traffic =
      Traffic.shop().orders(10_000).rate(1).start(START).late(0.05).duplicates(0.02).build();
  private final Pipeline pipeline;
  private final KafkaDestination destination;
  private final TrafficSender player;

  ClusterShop(Path folder) {
    String servers = TestKafka.shared().bootstrapServers();
    pipeline = Pipeline.onKafka(folder, TestKafka.shared(), PARTITIONS);
    pipeline.set("orders.dimensions", "[region]").set("checkpoints.interval", "2s");
    pipeline.set("flink", "{}");
    pipeline.set(
        "alerts",
        "{webhook: 'http://127.0.0.1:%d/%s'}".formatted(Flink.freePort(), WEBHOOK_SECRET));
    for (Input input : Input.values()) {
      pipeline.set(
          input.label() + ".kafka",
          "{bootstrap-servers: '%s', topic: %s, properties: {ssl.key.password: %s}}"
              .formatted(servers, pipeline.topic(input), KAFKA_SECRET));
    }
    destination =
        new KafkaDestination(
            new Topic(servers, pipeline.topic(Input.ORDERS)),
            new Topic(servers, pipeline.topic(Input.PAYMENTS)),
            PARTITIONS);
    player = new TrafficSender(traffic, destination);
  }

  Pipeline pipeline() {
    return pipeline;
  }

  void playUntilMinute(int minute) {
    player.playUntil(START + minute * Times.MINUTE);
    destination.flush();
  }

  void playTheRest() {
    player.play();
    destination.flush();
  }

  /** Waits until the warehouse has counted every row that was sent, and none twice. */
  void awaitCommitted() {
    Eventually.await(
        Flink.PATIENCE, () -> assertThat(rowsCommitted()).isEqualTo(player.rowsSent()));
  }

  private long rowsCommitted() {
    return Warehouse.find(pipeline.config()).map(ClusterShop::rowsRead).orElse(0L);
  }

  private static long rowsRead(Warehouse warehouse) {
    try (warehouse) {
      return StreamStatus.read(warehouse).latest().values().stream()
          .mapToLong(row -> row.progress().counts().read())
          .sum();
    }
  }

  /** Checks every row against the generator's answer, and the promises with {@code verify}. */
  void assertExact() {
    try (Warehouse warehouse = Warehouse.open(pipeline.config())) {
      TruthComparison comparison = TruthComparison.of(traffic, warehouse);
      assertThat(comparison.isExact()).as(comparison::describeDifferences).isTrue();
    }
    assertThat(pipeline.lines("SELECT count(*), (SELECT max(epoch) FROM progress) FROM orders"))
        .containsExactly("10000,1");
    pipeline.ok("verify");
  }

  @Override
  public void close() {
    destination.close();
  }
}
