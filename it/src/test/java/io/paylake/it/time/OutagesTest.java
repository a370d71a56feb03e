package io.paylake.it.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Eventually;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.feed.FeedReader;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Producers that stop, in a replay of an order every two seconds, each paid after a minute. */
@Tag("slow")
class OutagesTest {
  private static final Object[] WAIT = {
    "wait", "--until", "2026-03-02T11:00:00Z", "--timeout", "0"
  };

  @TempDir Path folder;
  private Pipeline pipeline;

  private void open(int partitions) {
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), partitions)
            .setBoth("watermark", "{idle-after: 500ms}")
            .set("warehouse.success-markers", "true");
  }

  /**
   * Sends one input's records of a span of time, each to the partition that its order's number
   * picks, if that is wanted.
   */
  private void send(Input input, String from, String until, int partitions, int... wanted) {
    for (int partition : wanted) {
      pipeline.send(
          partition,
          LongStream.iterate(at(from), time -> time < at(until), time -> time + 2_000)
              .<Fact>mapToObj(
                  time ->
                      input == Input.ORDERS
                          ? order("o" + time, time)
                          : payment("o" + (time - Times.MINUTE), time))
              .filter(fact -> fact.time() / 2_000 % partitions == partition)
              .toList());
    }
  }

  private void assertHeldBack(String silent, String cause) {
    assertThat(pipeline.lines("SELECT state, silent FROM hours WHERE hour(hour) = 10"))
        .containsExactly("suspect," + silent);
    assertThat(pipeline.run(WAIT).err()).contains("is suspect, as " + silent + " fell silent");
    assertThat(pipeline.run("status", "--format", "json").out()).contains(cause);
    assertThat(marker()).doesNotExist();
  }

  private void assertClearedByReconcile() {
    pipeline.ok("reconcile");
    pipeline.ok(WAIT);
    assertThat(marker()).exists();
    assertThat(
            pipeline.lines(
                "SELECT orders, paid_orders, state FROM pay_rate_hourly WHERE hour(hour) = 10"))
        .containsExactly("1800,1800,reconciled");
    pipeline.ok("verify");
  }

  private Path marker() {
    return folder.resolve("warehouse/paylake/seals/sealed/2026-03-02T10/_SUCCESS");
  }

  @Test
  void ordersThatStopWhilePaymentsFlowAreSuspectUntilTheirBacklogIsReconciled() throws Exception {
    open(1);
    send(Input.ORDERS, "09:30", "10:30", 1, 0);
    send(Input.PAYMENTS, "09:31", "12:30", 1, 0);

    try (var run = pipeline.start()) {
      pipeline.await("SELECT max(hour(hour)) FROM seals", "11");
      pipeline.ok("reconcile");
      assertHeldBack(pipeline.topic(Input.ORDERS) + "-0", "orders-silent");

      send(Input.ORDERS, "10:30", "12:30", 1, 0);
      pipeline.await("SELECT max(rows_read) FROM progress WHERE stream = 'orders'", "5400");
      Pipeline.stop(run);
    }
    assertClearedByReconcile();
  }

  @Test
  void oneSilentPartitionIsSuspectUnderRunOnceAndThroughARecovery() throws Exception {
    open(2);
    send(Input.ORDERS, "09:30", "10:50", 2, 0, 1);
    send(Input.PAYMENTS, "09:31", "10:50", 2, 0);
    send(Input.PAYMENTS, "09:31", "10:30", 2, 1);
    pipeline.ok("run", "--once");

    PathUtils.deleteDirectory(Path.of(pipeline.config().checkpoints().path()));
    send(Input.ORDERS, "10:50", "12:30", 2, 0, 1);
    send(Input.PAYMENTS, "10:50", "12:30", 2, 0);
    pipeline.ok("run", "--once", "--recover");
    pipeline.ok("reconcile");
    String silent = pipeline.topic(Input.PAYMENTS) + "-1";
    assertThat(pipeline.lines("SELECT state, silent FROM hours WHERE hour(hour) = 11"))
        .containsExactly("suspect," + silent);
    assertThat(pipeline.run("status").out()).contains("Payments have stopped on " + silent);
    assertThat(pipeline.run(WAIT).status()).isOne();

    send(Input.PAYMENTS, "10:30", "12:30", 2, 1);
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertClearedByReconcile();
  }

  @Test
  void producersThatBothStopDeadSendNoAlertAndLeaveASuspectHour() throws Exception {
    open(1);
    pipeline
        .set("window", "4s")
        .set("clock-skew", "0s")
        .set("allowed-lateness", "1s")
        .setBoth("watermark", "{strategy: monotonous, idle-after: 500ms}");
    long end = Times.hourOf(System.currentTimeMillis()) - Times.HOUR - 1_000;
    List<Fact> facts = new ArrayList<>();
    for (long time = end - 30_000; time < end; time += 20) {
      facts.add(order("o" + time, time));
      facts.add(payment("o" + (time - 3_000), time));
    }
    facts.removeIf(fact -> Long.parseLong(fact.orderId().substring(1)) < end - 30_000);

    try (var feed = new FeedReader()) {
      pipeline.set("live", "{kafka: %s, stale-after: 12h}".formatted(feed.yaml())).send(0, facts);
      try (var run = pipeline.start()) {
        pipeline.await(
            "SELECT state FROM hours WHERE epoch_ms(hour) = " + Times.hourOf(end), "suspect");
        Pipeline.stop(run);
      }
      pipeline.ok("reconcile");

      assertThat(pipeline.lines("SELECT orders - paid_orders, state FROM pay_rate_hourly"))
          .containsExactly("150,suspect");
      assertThat(feed.history("unpaid_alerts", "order_id")).isEmpty();
    }
  }

  @Test
  void anOutageThatEndedBeforeItWasReadStaysSuspectUntilItsRecordsAreLoadedOrGivenUp() {
    open(2);
    send(Input.ORDERS, "09:30", "13:30", 2, 0, 1);
    send(Input.PAYMENTS, "09:31", "13:30", 2, 0);
    send(Input.PAYMENTS, "09:31", "10:30", 2, 1);
    send(Input.PAYMENTS, "11:40", "13:30", 2, 1);

    pipeline.ok("run", "--once");
    assertThat(pipeline.ok("reconcile").out()).contains("2 hours are still suspect");
    assertHeldBack(pipeline.topic(Input.PAYMENTS) + "-1", "suspect-hours");
    assertThat(
            pipeline.lines(
                "SELECT missing_payments BETWEEN 400 AND 500 FROM seals WHERE hour(hour) = 10"))
        .containsExactly("true");

    pipeline.ok("reconcile", "--accept", "--from", "2026-03-02T11:00:00Z");
    assertThat(pipeline.lines("SELECT hour(hour) FROM hours WHERE state = 'suspect'"))
        .containsExactly("10");
    send(Input.PAYMENTS, "10:30", "11:40", 2, 1);
    pipeline.ok("run", "--once");
    assertClearedByReconcile();
  }

  @Test
  void ordersWhosePaymentsHaveNeverComeAreSuspectFromTheFirstHour() throws Exception {
    open(1);
    try (var unused = pipeline.start()) {
      pipeline.await(
          "SELECT count(*) > 4 FROM progress WHERE partitions[1].state = 'idle'", "true");
      send(Input.ORDERS, "09:00", "11:30", 1, 0);

      pipeline.await("SELECT hour(hour), suspect FROM seals ORDER BY 1", "9,true", "10,true");
      assertThat(pipeline.lines("SELECT min(missing_payments) > 500 FROM seals"))
          .containsExactly("true");
    }
  }

  @Test
  void anExportThatIsCutAtOneInstantIsCompleteOnceTheUserDrainsIt() {
    open(1);
    send(Input.ORDERS, "09:30", "10:30", 1, 0);
    send(Input.PAYMENTS, "09:31", "10:30", 1, 0);

    pipeline.ok("run", "--once");
    pipeline.ok("run", "--drain", "--no-reconcile");

    pipeline.ok(WAIT);
  }

  @Test
  void paymentsThatEndHoursBeforeTheOrdersShowInStatusAndADrainOrALostSealDoesNotReleaseThem()
      throws IOException {
    open(1);
    send(Input.ORDERS, "09:00", "12:30", 1, 0);
    send(Input.PAYMENTS, "09:01", "10:20", 1, 0);
    pipeline.ok("run", "--once");
    assertThat(pipeline.run("status").out())
        .contains("The payments are 2h", "orders wait for them");

    pipeline.ok("run", "--drain");
    assertHeldBack(pipeline.topic(Input.PAYMENTS) + "-0", "payments-silent");

    PathUtils.cleanDirectory(folder.resolve("warehouse/paylake/seals/data"));
    pipeline.ok("reconcile", "--accept-loss");
    assertThat(pipeline.run(WAIT).err()).contains("is suspect, as its seal was lost");
    pipeline.ok("verify");
    pipeline.ok("reconcile", "--accept");
    pipeline.ok(WAIT);
  }

  @Test
  void paymentsThatRunHoursBehindLiveOrdersShowInStatus() throws Exception {
    open(1);
    long now = System.currentTimeMillis();
    pipeline
        .set("payments.watermark", "{idle-after: 1h}")
        .set("orders.watermark", "{idle-after: 1h}");
    pipeline.send(order("a", now - 2), order("b", now - 1), order("c", now));
    pipeline.send(
        0,
        LongStream.range(0, 3)
            .mapToObj(n -> payment("old" + n, now - 3 * Times.HOUR - Times.MINUTE + n))
            .toList());

    try (var unused = pipeline.start()) {
      Eventually.await(
          () -> assertThat(pipeline.run("status").out()).contains("The payments are 3h behind"));
      assertThat(pipeline.run("status").status()).isOne();
    }
  }
}
