package io.paylake.it.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What event time does when records stop coming, and whether that is the truth. */
@Tag("slow")
class QuietInputsTest {
  @TempDir Path folder;

  private Pipeline withShortWindow(TestKafka kafka, String idleAfter) {
    return Pipeline.onKafka(folder, kafka, 1)
        .set("window", "2s")
        .set("clock-skew", "0s")
        .set("allowed-lateness", "0s")
        .setBoth("watermark", "{strategy: monotonous, idle-after: %s}".formatted(idleAfter));
  }

  @Test
  void theNightsLastOrderClosesAndItsHourSealsOnTheWallClock() throws Exception {
    var pipeline = withShortWindow(TestKafka.shared(), "300ms").send(order("o", at("10:59:59")));

    try (var unused = pipeline.start()) {
      pipeline.ok("wait", "--until", "2026-03-02T11:00:00Z", "--timeout", "2m");

      assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders"))
          .containsExactly("o,false");
      assertThat(
              pipeline.lines("SELECT hour(hour), quiet, suspect FROM seals WHERE hour(hour) = 10"))
          .containsExactly("10,true,false");
    }
  }

  @Test
  void anUnreachableBrokerHoldsTimeUntilItsWaitingPaymentIsRead() throws Exception {
    Path brokerFolder = folder.resolve("broker");
    try (var broker = LocalBroker.start(brokerFolder)) {
      var pipeline =
          withShortWindow(new TestKafka(broker.bootstrapServers()), "3s")
              .set("window", "4s")
              .set("checkpoints.interval", "200ms");
      try (var unused = pipeline.start()) {
        pipeline.send(order("o", at("10:59:59")));
        pipeline.await("SELECT max(rows_read) FROM progress", "1");
        broker.stop();
        // The same data is served on another port, which the stream does not know.
        Files.delete(brokerFolder.resolve("port"));
        try (var elsewhere = LocalBroker.start(brokerFolder)) {
          new TestKafka(elsewhere.bootstrapServers())
              .send(pipeline.topic(Input.PAYMENTS), 0, Pipeline.json(payment("o", at("11:00"))));
        }
        // This state takes longer to reach than idle-after, and than the window.
        pipeline.await(
            "SELECT count(*) > 10 FROM progress WHERE partitions[1].state = 'unreachable'", "true");

        var status = pipeline.run("status");
        assertThat(status.status()).isOne();
        assertThat(diagnosis(status.out())).contains("broker", "unreachable");
        assertThat(pipeline.lines("FROM orders")).isEmpty();

        broker.restart();
        pipeline.await("SELECT order_id, paid_in_time FROM orders", "o,true");
        assertThat(pipeline.lines("FROM late_records")).isEmpty();
      }
    }
  }

  private static String diagnosis(String status) {
    return status.strip().replaceFirst("(?s).*\n\n", "");
  }

  @Test
  void aPartitionThatIsNeverWrittenIsNamedAndHoldsNothingBack() throws Exception {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 12)
            .set("flink", "{parallelism.default: 13}")
            .setBoth("watermark", "{idle-after: 1s}");
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int partition = 0; partition < 11; partition++) {
      for (long time : List.of(at("10:00"), at("10:30"))) {
        records.add(pipeline.record(order(partition + "@" + time, time), partition, time));
        records.add(pipeline.record(payment(partition + "@" + time, time), partition, time));
      }
    }
    TestKafka.shared().send(records);

    try (var unused = pipeline.start()) {
      pipeline.await("SELECT count(*), bool_and(paid_in_time) FROM orders", "11,true");

      assertThat(pipeline.run("status").out())
          .containsPattern("(?i)idle.*" + pipeline.topic(Input.ORDERS) + "-11");
    }
  }

  @Test
  void aPaymentOutageIsSuspectUntilReconcileHasItsBacklog() throws Exception {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1).setBoth("watermark", "{idle-after: 500ms}");
    pipeline.send(0, traffic("10:00", "11:20", Input.ORDERS));
    pipeline.send(0, traffic("10:00", "10:40", Input.PAYMENTS));
    String[] waitForTheHour = {"wait", "--until", "2026-03-02T11:00:00Z", "--timeout", "1s"};

    try (var run = pipeline.start()) {
      pipeline.await("SELECT state FROM hours WHERE hour(hour) = 10", "suspect");
      assertThat(pipeline.run((Object[]) waitForTheHour).status()).isOne();
      assertThat(diagnosis(pipeline.run("status").out())).containsIgnoringCase("payments");

      pipeline.send(0, traffic("10:40", "12:20", Input.PAYMENTS));
      pipeline.send(0, traffic("11:20", "12:20", Input.ORDERS));
      pipeline.await("SELECT max(hour(hour)) FROM seals", "11");
      Pipeline.stop(run);
    }
    pipeline.ok("reconcile");

    pipeline.ok((Object[]) waitForTheHour);
    assertThat(pipeline.lines("SELECT state FROM hours WHERE hour(hour) = 10"))
        .containsExactly("reconciled");
    assertThat(
            pipeline.lines("SELECT orders, paid_orders FROM pay_rate_hourly WHERE hour(hour) = 10"))
        .containsExactly("360,360");
  }

  /** Returns one side of an order every ten seconds, each paid at once. */
  private static List<Fact> traffic(String from, String until, Input input) {
    List<Fact> facts = new ArrayList<>();
    for (long time = at(from); time < at(until); time += 10_000) {
      facts.add(input == Input.ORDERS ? order("o" + time, time) : payment("o" + time, time));
    }
    return facts;
  }
}
