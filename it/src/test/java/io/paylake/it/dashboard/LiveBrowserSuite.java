package io.paylake.it.dashboard;

import static io.paylake.common.Eventually.await;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Facts;
import io.paylake.it.FiveProviders;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The page over a running stream, with neither a live feed nor alerts configured. */
class LiveBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  @TempDir private Path folder;
  private Pipeline pipeline;
  private FiveProviders shop;

  private void seeAllThatWasSent() {
    String share = "%.1f%%".formatted(100.0 * shop.paid() / shop.orders());
    await(
        () ->
            assertThat(BROWSER.texts("#now [data-figure]"))
                .containsExactly("%,d".formatted(shop.orders()), share, share));
  }

  @Test
  void showsTheNewestMinutesThenAnIncidentThenThatTheStreamHasStopped() throws Exception {
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .setBoth("watermark", "{strategy: monotonous, idle-after: 1h}");
    shop = new FiveProviders(pipeline, System.currentTimeMillis() - 13 * MINUTE);
    shop.trade(5 * MINUTE, "none");
    try (var run = pipeline.start();
        var dashboard = Browser.serve(pipeline.config())) {
      BROWSER.open(dashboard.address(), "");
      seeAllThatWasSent();
      BROWSER.see("#now", "provisional");
      assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("0");
      BROWSER.see("#status", "Pipeline.");
      BROWSER.inspect("first-minutes");

      shop.trade(7 * MINUTE, "none");
      shop.trade(50 * SECOND, "p3");
      seeAllThatWasSent();
      BROWSER.see("#health.bad .incident", "p3", "timeout");
      BROWSER.see("#pay-rate", "%");
      BROWSER.inspect("incident");

      Pipeline.stop(run);
      BROWSER.see("#health.bad #status", "stopped");
      BROWSER.inspect("stopped");
      run.close();
      assertTheIncidentOutlastsARestart();
    }
  }

  private void assertTheIncidentOutlastsARestart() throws Exception {
    List<String> incident = BROWSER.texts(".incident");
    shop.trade(5 * SECOND, "p3");
    pipeline.send(Facts.order("late", shop.time() - 12 * MINUTE));
    try (var again = pipeline.start()) {
      seeAllThatWasSent();
      BROWSER.see("#now", "Not counted: 1 record");
      assertThat(BROWSER.texts(".incident")).isEqualTo(incident);
    }
  }
}
