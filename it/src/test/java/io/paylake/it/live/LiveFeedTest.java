package io.paylake.it.live;

import static io.paylake.common.Eventually.await;
import static io.paylake.common.Facts.money;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.cli.Cli;
import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.feed.FeedReader;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Event time here runs a few hours behind the wall clock, which a long stale-after allows. */
@Tag("slow")
class LiveFeedTest {
  private static final String ALERTS = "unpaid_alerts";
  private static final String USERS = "unpaid_by_user";
  private static final String MINUTES = "order_metrics";
  private static final String PAYMENTS = "payments_5min";
  private static final String ATTEMPTS = "attempt_metrics";

  private final long start = Times.hourOf(System.currentTimeMillis()) - 5 * HOUR;
  private final FeedReader feed = new FeedReader();
  private Pipeline pipeline;
  private int ticks;

  @BeforeEach
  void configure(@TempDir Path folder) {
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("orders.dimensions", "[region]")
            .setBoth("watermark", "{strategy: monotonous, idle-after: 1h, emit-interval: 50ms}");
    feedOn("12h");
  }

  @AfterEach
  void closeFeed() {
    feed.close();
  }

  private void feedOn(String staleAfter) {
    String yaml = "{kafka: %s, unpaid-threshold: 2, stale-after: %s, interval: 50ms}";
    pipeline.set("live", yaml.formatted(feed.yaml(), staleAfter));
  }

  private Order placed(String id, String user, long offset) {
    return new Order(
        id, user, money(100), "EUR", Dimensions.of("north"), start + offset, Version.EVENT);
  }

  /** Moves both watermarks to just before a time, with an order that is paid at once. */
  private void reach(long offset) {
    String id = "tick-" + ticks++;
    pipeline.send(placed(id, id, offset), payment(id, start + offset));
  }

  private void awaitLast(String type, String fields, String... expected) {
    await(() -> assertThat(feed.last(type, fields.split(","))).contains(expected));
  }

  private void assertFeedEqualsTables() {
    var tables = new TableFigures(pipeline);
    String minute = "minute,currency,dimensions/region,orders,paid_orders,unpaid_orders,amount";
    assertThat(feed.last(MINUTES, (minute + ",paid_amount,paying_users").split(",")))
        .filteredOn(line -> !line.endsWith(",0,0,0,0.0000,0.0000,0"))
        .containsExactlyInAnyOrderElementsOf(tables.minutes());
    assertThat(feed.last(PAYMENTS, "window_start", "currency", "payments", "amount"))
        .containsExactlyInAnyOrderElementsOf(tables.payments());
    assertThat(feed.last(USERS, "minute", "user_id", "unpaid_orders"))
        .filteredOn(line -> !line.matches(".*,[01]"))
        .containsExactlyInAnyOrderElementsOf(tables.users(2));
    for (String type : List.of(MINUTES, PAYMENTS, USERS, ATTEMPTS)) {
      assertThat(feed.last(type, "final")).doesNotContain("false");
    }
  }

  @Test
  void figuresGoFromProvisionalToFinalToReconciledThroughACrash() throws Exception {
    try (var run = pipeline.start()) {
      pipeline.send(
          placed("a", "ann", 1_000), placed("b", "ann", 2_000), placed("c", "ann", 3_000));
      pipeline.send(placed("d", "bob", 50_000), placed("d", "bob", 50_000));
      reach(MINUTE + 1_000);
      awaitLast(USERS, "minute,user_id,unpaid_orders,final", start + ",ann,3,false");
      pipeline.send(payment("a", start + 2 * MINUTE));
      awaitLast(USERS, "user_id,unpaid_orders,final", "ann,2,false");
      awaitLast(MINUTES, "minute,orders,paid_orders,final", start + ",4,1,false");
      awaitLast(PAYMENTS, "window_start,payments,amount,final", start + ",2,200.0000,false");
      reach(10 * MINUTE + 45_000);
      awaitLast(ALERTS, "order_id,status", "b,unpaid", "c,unpaid");
      pipeline.await("SELECT order_id FROM orders ORDER BY 1", "a", "b", "c");
    }
    pipeline.set("flink", "{parallelism.default: 1}");
    try (var run = pipeline.start()) {
      reach(10 * MINUTE + 55_000);
      awaitLast(ALERTS, "order_id,status", "d,unpaid");
      pipeline.send(payment("d", start + 4 * MINUTE));
      awaitLast(ALERTS, "order_id,status,payment_id", "d,paid,pay-d");
      awaitLast(PAYMENTS, "window_start,payments,final", start + ",3,false");
      Pipeline.stop(run);
    }
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertFeedEqualsTables();
    assertThat(feed.last(USERS, "user_id", "unpaid_orders")).containsExactly("ann,2");

    pipeline.send(payment("b", start + 5 * MINUTE));
    pipeline.ok("run", "--drain");
    assertFeedEqualsTables();
    assertThat(feed.last(USERS, "user_id", "unpaid_orders")).containsExactly("ann,1");
    assertThat(feed.last(ALERTS, "order_id", "status"))
        .containsExactlyInAnyOrder("b,paid", "c,unpaid", "d,paid");
    assertThat(feed.byKey().get("{\"type\":\"unpaid_alerts\",\"order_id\":\"b\"}").toString())
        .containsPattern("\"reconciled_by\":\"run-\\d+\"");
  }

  @Test
  void attemptsGoFromProvisionalToFinalThroughARestartAndFollowRepairs() throws Exception {
    String counts = "minute,succeeded,failed,final";
    long minute = start + 9 * MINUTE;
    FailedAttempts.keep(pipeline).send(placed("a", "ann", 1_000), placed("b", "bob", 5 * MINUTE));
    try (var run = pipeline.start()) {
      FailedAttempts.send(pipeline, "a", minute);
      FailedAttempts.send(pipeline, "a", minute);
      awaitLast(ATTEMPTS, counts, minute + ",0,1,false");
      reach(11 * MINUTE);
      awaitLast(ALERTS, "order_id,outcome", "a,payment-failed");
      pipeline.await("SELECT order_id FROM failed_payments", "a");
      Pipeline.stop(run);
    }
    pipeline.send(payment("b", minute + 50_000));
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertThat(feed.last(ATTEMPTS, counts.split(","))).contains(minute + ",1,1,true");
    assertAttemptsEqualTable();

    FailedAttempts.send(pipeline, "a", start + MINUTE);
    pipeline.ok("run", "--drain");
    assertThat(feed.last(ATTEMPTS, counts.split(","))).contains(start + MINUTE + ",0,1,true");
    pipeline.ok("delete", "--where", "order_id = 'a'");
    assertThat(feed.last(ATTEMPTS, counts.split(",")))
        .contains(start + MINUTE + ",0,0,true", minute + ",1,0,true");
    assertAttemptsEqualTable();
  }

  private void assertAttemptsEqualTable() {
    assertThat(
            feed.last(
                ATTEMPTS,
                "minute,currency,succeeded,failed,succeeded_amount,failed_amount".split(",")))
        .filteredOn(line -> !line.endsWith(",0,0,0.0000,0.0000"))
        .containsExactlyInAnyOrderElementsOf(new TableFigures(pipeline).attempts());
    assertFeedEqualsTables();
  }

  @Test
  void whatWasSentAfterTheLastCheckpointIsRevisedThoughTheReplayNeverSendsIt() throws Exception {
    pipeline.send(placed("a", "ann", 1_000), placed("b", "ann", 2_000));
    pipeline.ok("run", "--once");
    pipeline.set("checkpoints.interval", "1h");
    try (var run = pipeline.start()) {
      reach(10 * MINUTE + 10_000);
      awaitLast(ALERTS, "order_id,status", "a,unpaid", "b,unpaid");
      awaitLast(USERS, "user_id,unpaid_orders", "ann,2");
    }
    pipeline.send(payment("a", start + 9 * MINUTE));
    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(feed.last(ALERTS, "order_id", "status"))
        .containsExactlyInAnyOrder("a,paid", "b,unpaid");
    assertThat(feed.last(USERS, "user_id", "unpaid_orders", "final")).containsExactly("ann,1,true");
    assertFeedEqualsTables();
  }

  @Test
  void theFeedFollowsRepairsAndNamesNoErasedUser() {
    FailedAttempts.keep(pipeline).set("payments.dimensions", "{buyer: user_id}");
    FailedAttempts.send(pipeline, "b", start + 3_000);
    pipeline.send(
        placed("a", "ann", 1_000),
        placed("b", "ann", 2_000),
        placed("c", "bob", MINUTE),
        payment("c", start + 15 * MINUTE),
        placed("d", "cy", 2 * HOUR + MINUTE));
    reach(2 * HOUR + 15 * MINUTE);
    FailedAttempts.send(pipeline, "other", start + 2 * HOUR + 15 * MINUTE);
    pipeline
        .send(placed("e", "cy", 2 * HOUR + 16 * MINUTE), placed("f", "cy", 2 * HOUR + 16 * MINUTE))
        .ok("run", "--once");

    pipeline.ok("delete", "--where", "order_id = 'a'");
    assertThat(feed.last(ALERTS, "order_id", "status"))
        .contains("a,withdrawn", "b,unpaid", "c,unpaid");
    pipeline.set("window", "20m").ok("restate");
    assertThat(feed.last(ALERTS, "order_id", "status")).contains("c,paid");
    pipeline.ok("erase", "--user", "cy");
    FailedAttempts.send(pipeline, "e", "cy", start + 2 * HOUR + 30 * MINUTE);
    reach(3 * HOUR);
    pipeline.ok("run", "--once");
    pipeline.ok("run", "--drain");

    assertThat(feed.last(ALERTS, "order_id", "user_id"))
        .anyMatch(alert -> alert.startsWith("e,erased-"));
    assertThat(feed.history(ATTEMPTS, "dimensions/buyer"))
        .doesNotContain("cy")
        .anyMatch(buyer -> buyer.startsWith("erased-"));
    assertAttemptsEqualTable();
  }

  @Test
  void aReplaySendsFinalFiguresAndNothingElse() throws Exception {
    feedOn("5m");
    pipeline.send(placed("a", "ann", 1_000), placed("b", "ann", 2_000));
    pipeline.send(payment("other", start + 1_000));
    reach(HOUR);
    try (var run = pipeline.start()) {
      awaitLast(PAYMENTS, "payments,final", "1,true");
      Pipeline.stop(run);
    }

    assertThat(feed.history(ALERTS, "order_id")).isEmpty();
    assertThat(feed.history(MINUTES, "orders", "final")).containsExactly("2,true");
    assertThat(feed.history(USERS, "unpaid_orders", "final")).containsExactly("2,true");
    assertThat(feed.history(PAYMENTS, "final")).containsExactly("true");
  }

  @Test
  void noAlertIsSentWhilePaymentsAreDown() throws Exception {
    pipeline.set("payments.watermark", "{idle-after: 500ms, emit-interval: 50ms}");
    List<Order> orders =
        IntStream.range(1, 180).mapToObj(n -> placed("o" + n, "u" + n, n * 10_000L)).toList();
    reach(0);
    pipeline.send(0, orders);
    try (var run = pipeline.start()) {
      pipeline.await("SELECT count(*) > 100 FROM orders WHERE NOT paid_in_time", "true");
      pipeline.send(0, orders.stream().map(o -> payment(o.orderId(), o.time())).toList());
      pipeline.await(
          "SELECT max(epoch_ms(watermark)) >= %d FROM progress WHERE stream = 'payments'"
              .formatted(start + 29 * MINUTE),
          "true");
      pipeline.send(placed("next-hour", "ann", HOUR));
      reach(2 * HOUR);
      awaitLast(ALERTS, "order_id", "next-hour");
      pipeline.await("SELECT state FROM hours WHERE epoch_ms(hour) = " + start, "suspect");
    }

    assertThat(feed.history(ALERTS, "order_id")).containsExactly("next-hour");
  }

  @Test
  void theFeedMayBeTurnedOnAndOffAndPublishesNoPartialFigure() {
    pipeline.send(placed("a", "ann", 1_000), payment("a", start + 9 * MINUTE));
    pipeline.ok("run", "--once");
    pipeline.unset("live");
    pipeline.send(placed("b", "ann", 5 * MINUTE), payment("b", start + 9 * MINUTE + 1));
    reach(11 * MINUTE);
    pipeline.ok("run", "--once");
    feedOn("12h");
    pipeline.send(placed("c", "cy", 11 * MINUTE));
    reach(40 * MINUTE);
    pipeline.ok("run", "--once");

    assertThat(feed.history(ALERTS, "order_id", "status")).containsExactly("c,unpaid");
    assertThat(feed.last(MINUTES, "minute", "paid_orders", "final"))
        .contains((start + 5 * MINUTE) + ",1,true");
    assertThat(feed.history(PAYMENTS, "window_start", "final"))
        .doesNotContain((start + 5 * MINUTE) + ",true");
  }

  @Test
  void correctionsThatCouldNotBePublishedGoOutWithTheNextReconcile() {
    pipeline.send(placed("a", "ann", 5 * MINUTE), placed("b", "ann", 5 * MINUTE));
    pipeline.ok("run", "--drain", "--no-reconcile");
    pipeline.send(placed("a", "ann", MINUTE), placed("b", "ann", 2 * MINUTE));
    pipeline.send(payment("a", start + 2 * MINUTE));
    pipeline.ok("run", "--drain", "--no-reconcile");

    String servers = TestKafka.shared().bootstrapServers();
    pipeline.set("live", "{kafka: {bootstrap-servers: '%s', topic: 'no name'}}".formatted(servers));
    Cli.Result failed = pipeline.run("reconcile");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("live.kafka", "The tables are corrected.");
    assertThat(feed.last(USERS, "unpaid_orders")).containsExactly("2");

    feedOn("12h");
    pipeline.ok("reconcile");
    assertFeedEqualsTables();
    assertThat(feed.last(USERS, "unpaid_orders")).containsExactly("0");
    int published = feed.history(MINUTES, "minute").size();
    pipeline.ok("reconcile");
    assertThat(feed.history(MINUTES, "minute")).hasSize(published);
  }

  @Test
  void aFeedThatCannotWorkIsRefusedAtTheStart() {
    String servers = TestKafka.shared().bootstrapServers();
    String input = pipeline.topic(Input.ORDERS);
    assertRefused("{unpaid-threshold: 2}", "live.kafka or live.jdbc is required");
    assertRefused(
        "{kafka: {bootstrap-servers: '%s', topic: %s}}".formatted(servers, input),
        "which an input reads");
    assertRefused("{jdbc: {url: 'jdbc:oracle:thin:me/secret@db'}}", "must start with");
    assertRefused("{jdbc: {url: 'jdbc:mysql://me:secret@127.0.0.1/a'}}", "cannot hold");
    assertRefused("{jdbc: {url: 'jdbc:mysql:x', table-prefix: 'a;b'}}", "table-prefix");
    assertRefused("{jdbc: {url: 'jdbc:mysql://127.0.0.1/a?password=secret'}}", "cannot hold");
    assertRefused("{jdbc: {url: 'jdbc:mysql://127.0.0.1/a?key=secret'}}", "PAYLAKE_CLASSPATH");
  }

  private void assertRefused(String live, String message) {
    Cli.Result result = pipeline.set("live", live).run("run", "--once");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("secret");
  }

  @Test
  void anOrderIsAlertedOnTheWallClockWhenBothInputsFallSilent() throws Exception {
    feedOn("5m");
    pipeline.set("window", "1s").setBoth("watermark", "{strategy: monotonous, idle-after: 300ms}");
    pipeline.send(order("last", System.currentTimeMillis()));
    try (var run = pipeline.start()) {
      awaitLast(ALERTS, "order_id,user_id,amount,status", "last,user-last,100.0000,unpaid");
    }
  }
}
