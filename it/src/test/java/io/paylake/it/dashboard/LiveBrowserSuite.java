package io.paylake.it.dashboard;

import static io.paylake.common.Eventually.await;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.common.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Facts;
import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The page over a running stream, with neither a live feed nor alerts configured. */
class LiveBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  private static final String ATTEMPT =
      """
      {"order_id":"%s","amount":100,"pay_time":%s,"provider":"%s","status":"%s","error":"timeout"}""";

  @TempDir private Path folder;
  private Pipeline pipeline;
  private long time = System.currentTimeMillis() - 13 * MINUTE;
  private int orders;
  private int paid;

  /** Sends five orders a second, each with an attempt at one of five providers. */
  private void trade(long millis, String failing) {
    List<Fact> placed = new ArrayList<>();
    List<String> attempts = new ArrayList<>();
    for (long end = time + millis; time < end; time += 200, orders++) {
      String provider = "p" + orders % 5;
      boolean failed = provider.equals(failing) || orders % 19 == 0;
      paid += failed ? 0 : 1;
      placed.add(Facts.order("o" + orders, time));
      attempts.add(ATTEMPT.formatted("o" + orders, time, provider, failed ? "FAILED" : "OK"));
    }
    pipeline.send(0, placed).sendText(Input.PAYMENTS, 0, attempts.toArray(String[]::new));
  }

  private void seeAllThatWasSent() {
    String share = "%.1f%%".formatted(100.0 * paid / orders);
    await(
        () ->
            assertThat(BROWSER.texts("#now [data-figure]"))
                .containsExactly("%,d".formatted(orders), share, share));
  }

  @Test
  void showsTheNewestMinutesThenAnIncidentThenThatTheStreamHasStopped() throws Exception {
    pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("payments.dimensions", "[provider]")
            .set("payments.fields", "{failure: error}")
            .set("payments.failed-when", "{status: [FAILED]}")
            .setBoth("watermark", "{strategy: monotonous, idle-after: 1h}");
    trade(5 * MINUTE, "none");
    try (var run = pipeline.start();
        var dashboard = Browser.serve(pipeline.config())) {
      BROWSER.open(dashboard.address(), "");
      seeAllThatWasSent();
      BROWSER.see("#now", "provisional");
      assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("0");
      BROWSER.see("#status", "Pipeline.");
      BROWSER.inspect("first-minutes");

      trade(7 * MINUTE, "none");
      trade(50 * SECOND, "p3");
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
    trade(5 * SECOND, "p3");
    pipeline.send(Facts.order("late", time - 12 * MINUTE));
    try (var again = pipeline.start()) {
      seeAllThatWasSent();
      BROWSER.see("#now", "Not counted: 1 record");
      assertThat(BROWSER.texts(".incident")).isEqualTo(incident);
    }
  }
}
