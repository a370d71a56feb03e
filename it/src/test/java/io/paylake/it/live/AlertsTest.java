package io.paylake.it.live;

import static io.paylake.common.Eventually.await;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.feed.alert.TestWebhook;
import io.paylake.it.FiveProviders;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Event time starts ten minutes ago, and is news from about the fifth minute on. */
@Tag("slow")
class AlertsTest {
  @TempDir private Path folder;
  private Pipeline pipeline;
  private FiveProviders shop;

  private void awaitClosedOrders() {
    String sql = "SELECT count(*) FROM orders WHERE order_id = 'o%s'".formatted(shop.orders() - 75);
    pipeline.await(sql, "1");
  }

  @Test
  void aFailedProviderIsAnnouncedOnceThroughADeadWebhookACrashAndARescale() throws Exception {
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("window", "5s")
            .set("clock-skew", "1s")
            .set("allowed-lateness", "1s")
            .set("flink", "{parallelism.default: 1}")
            .setBoth("watermark", "{strategy: monotonous, idle-after: 1h, emit-interval: 50ms}");
    shop = new FiveProviders(pipeline, System.currentTimeMillis() - 10 * MINUTE);
    shop.trade(20 * SECOND, "none");
    pipeline.ok("run", "--once");
    try (var webhook = new TestWebhook()) {
      pipeline.set("alerts.webhook", "'" + webhook.url() + "'");
      shop.trade(2 * MINUTE, "none");
      shop.trade(40 * SECOND, "p1");
      shop.trade(4 * MINUTE, "none");
      crashDuringAnIncident(webhook);

      pipeline.set("flink", "{parallelism.default: 2}");
      try (var run = pipeline.start()) {
        shop.trade(30 * SECOND, "p3");
        shop.trade(2 * MINUTE, "none");
        await(() -> assertThat(webhook.taken).hasSizeGreaterThan(1));
        Pipeline.stop(run);
      }
      assertThat(webhook.taken).hasSize(2);
      assertThat(webhook.taken.get(0))
          .contains("\"status\":\"open\"", "\"value\":\"p3\"", "\"failure_code\":\"timeout\"");
      assertThat(webhook.taken.get(1)).contains("\"status\":\"resolved\"", "\"value\":\"p3\"");
    }
    assertThat(pipeline.run("status").toString()).doesNotContain(TestWebhook.TOKEN);
    assertNoFileHoldsTheUrl();

    pipeline.unset("alerts.webhook").ok("run", "--drain", "--no-reconcile");
    assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("" + shop.orders());
  }

  private void crashDuringAnIncident(TestWebhook webhook) throws Exception {
    webhook.status = 503;
    try (var run = pipeline.start()) {
      shop.trade(40 * SECOND, "p3");
      await(() -> assertThat(webhook.requests).hasPositiveValue());
      shop.trade(20 * SECOND, "p3");
      awaitClosedOrders();
      webhook.status = 200;
      await(() -> assertThat(webhook.taken).isNotEmpty());
    }
  }

  private void assertNoFileHoldsTheUrl() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(TestWebhook.TOKEN))
            .as("whether %s holds the URL", file)
            .isFalse();
      }
    }
  }
}
