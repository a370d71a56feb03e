package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.cli.Cli;
import io.paylake.common.Eventually;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestKafka;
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

  private final long now = System.currentTimeMillis();

  @TempDir Path folder;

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
      Eventually.await(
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
    Eventually.await(
        () -> assertThat(pipeline.run("status").out()).containsPattern("orders .* 24h"));

    try (var admin = kafka.admin()) {
      var unread = Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3));
      TestKafka.await(admin.deleteRecords(unread).all());
    }
    assertUnhealthy(pipeline.run("status"), "deleted 1 unread records of " + topic + "-0");
  }
}
