package io.paylake.it.recovery;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static io.paylake.shop.TestKafka.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Eventually;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class KafkaPositionsTest {
  private final TestKafka kafka = TestKafka.shared();
  private final Admin admin = kafka.admin();

  @TempDir Path folder;
  private Pipeline pipeline;
  private String orders;

  @BeforeEach
  void makeTopics() {
    pipeline = Pipeline.onKafka(folder, kafka, 1);
    orders = pipeline.topic(Input.ORDERS);
  }

  @AfterEach
  void closeAdmin() {
    admin.close();
  }

  private void configure(Input input, String more) {
    pipeline.set(
        input.label() + ".kafka",
        "{bootstrap-servers: '%s', topic: %s, %s}"
            .formatted(kafka.bootstrapServers(), pipeline.topic(input), more));
  }

  /** Returns orders that are ten seconds apart, with o0 at 10:00. */
  private static List<Fact> numbered(int from, int to) {
    return IntStream.range(from, to)
        .<Fact>mapToObj(number -> order("o" + number, at("10:00") + number * 10_000L))
        .toList();
  }

  @Test
  void anAbortedPaymentDoesNotCountAndATopicMayEndOnAMarker() {
    configure(Input.PAYMENTS, "group-id: " + orders);
    pipeline.send(order("committed", at("10:00")), order("aborted", at("10:00")));
    try (var producer = kafka.producer(Map.of("transactional.id", orders))) {
      producer.initTransactions();
      producer.beginTransaction();
      await(producer.send(pipeline.record(payment("aborted", at("10:01")), 0, at("10:01"))));
      producer.abortTransaction();
      producer.beginTransaction();
      await(producer.send(pipeline.record(payment("committed", at("10:02")), 0, at("10:02"))));
      producer.commitTransaction();
    }
    var payments = new TopicPartition(pipeline.topic(Input.PAYMENTS), 0);
    Eventually.await(
        () -> assertThat(endOf(payments)).as("the end, past both markers").isEqualTo(4));

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("aborted,false", "committed,true");
    pipeline.ok("verify");
  }

  private long endOf(TopicPartition partition) {
    var committedOnly = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    var ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()), committedOnly);
    return await(ends.partitionResult(partition)).offset();
  }

  @Test
  void theConsumerGroupShowsNoLagAfterARun() {
    configure(Input.ORDERS, "group-id: " + orders);

    pipeline.send(0, numbered(0, 7)).ok("run", "--once");

    var offsets = await(admin.listConsumerGroupOffsets(orders).partitionsToOffsetAndMetadata());
    assertThat(offsets).containsOnlyKeys(new TopicPartition(orders, 0));
    assertThat(offsets.get(new TopicPartition(orders, 0)).offset()).isEqualTo(7);
  }

  @Test
  void recordsLostToRetentionAreNamedAndOnceAcceptedFlagTheSeals() {
    var trade = new Trade(pipeline).expect(numbered(0, 100));
    pipeline.send(0, numbered(0, 100)).ok("run", "--once");
    pipeline.send(0, numbered(100, 200));
    trade.expect(numbered(150, 200)).send(order("noon", at("12:00")));
    var before150 = Map.of(new TopicPartition(orders, 0), RecordsToDelete.beforeOffset(150));
    await(admin.deleteRecords(before150).all());

    var refused = pipeline.run("run", "--once");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("offsets 100 to 149 of " + orders, "--accept-gap");
    pipeline.ok("run", "--drain", "--accept-gap");

    assertThat(pipeline.lines("SELECT hour(hour), gap FROM seals ORDER BY 1"))
        .containsExactly("10,true", "11,false", "12,false");
    trade.assertExact();
  }

  @Test
  void aTopicMadeAnewIsRefusedAndOnceAcceptedReadFromItsStart() throws Exception {
    var trade = new Trade(pipeline).expect(numbered(0, 30));
    pipeline.send(0, numbered(0, 10)).ok("run", "--once");
    makeAnew(orders);
    // The new topic is the longer, so the old offset is valid in it.
    pipeline.send(0, numbered(10, 30));

    var restored = pipeline.run("run", "--once");
    pipeline.set("checkpoints.path", "empty");
    var recovered = pipeline.run("run", "--once", "--recover");
    for (var refused : List.of(restored, recovered)) {
      assertThat(refused.status()).isEqualTo(1);
      assertThat(refused.err()).contains(orders, "made anew", "--accept-gap");
    }
    pipeline.set("checkpoints.path", "warehouse/checkpoints").ok("run", "--once", "--accept-gap");

    trade.finishExactly();
    assertThat(pipeline.lines("SELECT hour(hour), gap FROM seals")).containsExactly("10,true");
  }

  private void makeAnew(String topic) {
    await(admin.deleteTopics(List.of(topic)).all());
    await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all());
    Eventually.await(() -> assertThat(endOf(new TopicPartition(topic, 0))).isZero());
  }

  @Test
  void aRunningStreamReadsAnAddedPartitionFromItsStartAndStopsAtATopicMadeAnew() throws Exception {
    String quickly = "start: latest, properties: {partition.discovery.interval.ms: 200}";
    configure(Input.ORDERS, quickly);
    configure(Input.PAYMENTS, quickly);
    var trade = new Trade(pipeline);
    try (var run = pipeline.set("payments.watermark", "{idle-after: 100ms}").start()) {
      trade.send(order("first", at("10:00"))).awaitRead();

      await(admin.createPartitions(Map.of(orders, NewPartitions.increaseTo(2))).all());
      pipeline.send(1, numbered(0, 5));
      trade.expect(numbered(0, 5)).awaitRead();

      // Offset 0 is valid in the new topic too, so only its id can tell.
      makeAnew(pipeline.topic(Input.PAYMENTS));
      assertThatThrownBy(() -> run.await(() -> false)).hasStackTraceContaining("made anew");
    }
  }

  @Test
  void aFirstRunStartsAtTheLatestOffsetOrATimeAndLaterRunsResume() {
    configure(Input.ORDERS, "start: " + Times.format(at("10:01")));
    configure(Input.PAYMENTS, "start: latest");
    kafka.send(numbered(0, 9).stream().map(o -> pipeline.record(o, 0, o.time())).toList());
    pipeline.send(payment("o6", at("10:02"))).ok("run", "--once");

    var trade = new Trade(pipeline).expect(numbered(6, 9)).send(payment("o7", at("10:03")));
    pipeline.ok("run", "--drain", "--no-reconcile");

    trade.assertExact();
  }

  @Test
  void aMissingTopicOrASilentAddressFailsAtTheStart() throws Exception {
    pipeline.set(
        "orders.kafka",
        "{bootstrap-servers: '%s', topic: %sx}".formatted(kafka.bootstrapServers(), orders));
    var missing = pipeline.run("run");
    assertThat(missing.status()).isEqualTo(2);
    assertThat(missing.err()).contains("orders.kafka.topic", "no such topic");

    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      pipeline.set(
          "orders.kafka",
          "{bootstrap-servers: '%s', topic: t, properties: {default.api.timeout.ms: 500}}"
              .formatted(address));
      var unanswered = pipeline.run("run");
      assertThat(unanswered.status()).isEqualTo(1);
      assertThat(unanswered.err()).contains(address, "no broker answers");
    }
  }
}
