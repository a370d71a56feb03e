package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.runtime.StreamRun;
import io.paylake.warehouse.stream.StreamHeartbeat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
  private static final Counts USUAL = new Counts(100, 50, 0, 0, 0, 0, 50);

  private final long now = System.currentTimeMillis();

  @TempDir Path folder;

  private static Progress input(
      Input input, Counts counts, String joined, State state, long position, String own) {
    var partition =
        new PartitionProgress(input.label() + "-0", position, 0, at(own), at(own), state, null);
    return new Progress(input, counts, at(own), at(joined), List.of(partition), Map.of(), Map.of());
  }

  /** Returns the diagnosis of a running stream whose commits of three minutes ago were usual. */
  private Cli.Result diagnose(long leaseLeft, Progress orders, Progress payments) {
    try (var shop = new Shop(folder)) {
      shop.progress(
              now - 3 * Times.MINUTE,
              input(Input.ORDERS, USUAL, "10:00", State.ACTIVE, 100, "10:00"),
              input(Input.PAYMENTS, USUAL, "10:00", State.ACTIVE, 100, "10:00"))
          .progress(now, orders, payments);
      var heartbeat = new StreamHeartbeat("here", "-", now + leaseLeft);
      shop.warehouse().progress().newCommit().set("paylake.stream.lease", "" + heartbeat).commit();
      return shop.run("status");
    }
  }

  private static Progress flowing(Input input, String joined) {
    return input(
        input, USUAL.plus(new Counts(180, 180, 0, 0, 0, 0, 0)), joined, State.ACTIVE, 280, "10:03");
  }

  private static void assertUnhealthy(Cli.Result result, String... words) {
    assertThat(result.out().lines().reduce((first, last) -> last).orElse(result.err()))
        .contains(words);
    assertThat(result.status()).isEqualTo(1);
  }

  private static JsonNode json(Cli.Result result) {
    try {
      return new ObjectMapper().readTree(result.out());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void flowingStreamIsHealthy() {
    Cli.Result result =
        diagnose(Times.HOUR, flowing(Input.ORDERS, "10:03"), flowing(Input.PAYMENTS, "10:03"));

    assertThat(result.out()).containsPattern("orders +2026-03-02T10:03:00Z +\\S+ +- +1 +280 +50");
    assertThat(result.out()).contains("The stream is healthy");
    assertThat(result.status()).isZero();
  }

  @Test
  void expiredLeaseIsACrash() {
    assertUnhealthy(
        diagnose(-1, flowing(Input.ORDERS, "10:03"), flowing(Input.PAYMENTS, "10:03")), "crashed");
  }

  @Test
  void namesThePartitionWhoseBrokerIsUnreachable() {
    var payments = input(Input.PAYMENTS, USUAL, "10:00", State.UNREACHABLE, 100, "10:00");

    assertUnhealthy(
        diagnose(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments),
        "payments-0 is unreachable");
  }

  @Test
  void namesThePartitionThatHoldsTheWatermark() {
    var payments = input(Input.PAYMENTS, USUAL, "10:00", State.ACTIVE, 150, "10:00");

    assertUnhealthy(
        diagnose(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments),
        "held by payments-0",
        "no time after 2026-03-02T10:00");
  }

  @Test
  void rejectsAreNamedBeforeTheStallThatTheyCause() {
    var rejected = USUAL.plus(new Counts(50, 0, 0, 0, 0, 50, 0));
    var payments = input(Input.PAYMENTS, rejected, "10:00", State.ACTIVE, 150, "10:00");

    assertUnhealthy(
        diagnose(Times.HOUR, flowing(Input.ORDERS, "10:00"), payments),
        "50 of the last 50 payments were rejected");
  }

  @Test
  void silentPaymentsAreNamedBeforeAnHourIsSuspect() {
    var closed = new Counts(100, 100, 0, 0, 0, 0, 0);
    var payments = input(Input.PAYMENTS, closed, "10:03", State.IDLE, 100, "09:40");

    assertUnhealthy(
        diagnose(Times.HOUR, flowing(Input.ORDERS, "10:03"), payments), "Payments are silent");
  }

  @Test
  void waitHoldsForOpenSuspectAndUnreconciledHours() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("09:00")))
          .progress()
          .seal(at("09:00"), at("09:00"))
          .seal(at("10:00"), at("10:00"), Flag.SUSPECT);
      String until = "--until=2026-03-02T11:00";

      assertThat(shop.run("wait", "--until=2026-03-02 10:00", "--timeout=0").status()).isZero();
      assertThat(shop.run("wait", "--until=2026-03-02T11:00:01Z", "--timeout=50ms").err())
          .contains("sealed time ends at 2026-03-02T11:00:00Z");
      Cli.Result held = shop.run("wait", until, "--timeout=0");
      assertThat(held.err()).contains("10:00:00Z is suspect", "--accept");
      assertThat(held.status()).isEqualTo(1);

      shop.reconciled(at("10:00"), true);
      assertThat(shop.run("wait", until, "--timeout=0").status()).isZero();
      assertThat(shop.run("wait", until, "--reconciled", "--timeout=0").err())
          .contains("09:00:00Z is not reconciled");
      shop.reconciled(at("09:00"), false);
      assertThat(shop.run("wait", until, "--reconciled").status()).isZero();
      assertThat(shop.run("wait", "--until=tomorrow").status()).isEqualTo(2);
    }
  }

  @Test
  void followsARealStreamFromRunningToRecordsLostWhileItWasStopped() throws Exception {
    var kafka = TestKafka.shared();
    var pipeline =
        Pipeline.onKafka(folder, kafka, 2)
            .setBoth("watermark", "{idle-after: 500ms}")
            .set("warehouse.success-markers", "true")
            .send(order("a", at("10:00")), order("b", at("11:30")), payment("b", at("11:31")));
    String topic = pipeline.topic(Input.ORDERS);
    try (StreamRun run = pipeline.start()) {
      pipeline.ok("wait", "--until", "2026-03-02T11:00Z", "--timeout", "2m");
      Pipeline.await(
          () -> {
            JsonNode status = json(pipeline.run("status", "--format", "json"));
            assertThat(status.path("cause").asText()).isEqualTo("quiet");
            assertThat(status.at("/inputs/orders/partitions/1/state").asText()).isEqualTo("idle");
            assertThat(status.at("/flink/steps").size()).isGreaterThan(2);
          });
      pipeline.ok("verify");
      Pipeline.stop(run);
    }
    assertThat(folder.resolve("warehouse/paylake/seals/sealed/2026-03-02T10/_SUCCESS")).exists();

    try (var admin = kafka.admin()) {
      var retention = new ConfigEntry("retention.ms", Long.toString(3 * Times.DAY));
      var change = List.of(new AlterConfigOp(retention, AlterConfigOp.OpType.SET));
      var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      TestKafka.await(admin.incrementalAlterConfigs(Map.of(resource, change)).all());
    }
    long sent = now - 2 * Times.DAY;
    kafka.send(List.of(pipeline.record(order("c", at("11:32")), 0, sent)));
    JsonNode stopped = json(pipeline.run("status", "--format", "json"));
    assertThat(stopped.path("cause").asText()).isEqualTo("stopped");
    assertThat(stopped.at("/inputs/orders/lag").asLong()).isEqualTo(1);
    Pipeline.await(() -> assertThat(pipeline.run("status").out()).containsPattern("orders .* 24h"));

    try (var admin = kafka.admin()) {
      var unread = Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3));
      TestKafka.await(admin.deleteRecords(unread).all());
    }
    assertUnhealthy(pipeline.run("status"), "deleted 1 unread records of " + topic + "-0");
  }
}
