package io.paylake.it.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Timestamps that are wrong, or right only in their own zone. */
@Tag("slow")
class WrongClocksTest {
  @TempDir Path folder;

  @Test
  void liveAnOrderStampedTomorrowIsRejected() throws Exception {
    Pipeline pipeline = playOrderStampedTomorrow(System.currentTimeMillis());

    assertThat(pipeline.lines("SELECT reason FROM rejects")).containsExactly("future-time");
    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders"))
        .containsExactly("good,true");
  }

  @Test
  void inAReplayItIsStoredAndStillMakesNothingLate() throws Exception {
    Pipeline pipeline = playOrderStampedTomorrow(at("10:00"));

    assertThat(pipeline.lines("SELECT order_id, paid_in_time FROM orders ORDER BY 1"))
        .containsExactly("good,true", "wrong,false");
  }

  private Pipeline playOrderStampedTomorrow(long now) throws Exception {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1).setBoth("watermark", "{idle-after: 300ms}");
    try (var run = pipeline.start()) {
      sendAt(now, pipeline, order("wrong", now + Times.DAY));
      pipeline.await(
          """
          SELECT count(*) > 0 FROM progress o JOIN progress p USING (sequence)
          WHERE o.rows_read = 1 AND p.stream = 'payments' AND p.partitions[1].state = 'idle'""",
          "true");
      sendAt(now + 1_000, pipeline, order("good", now), payment("good", now + 1_000));
      pipeline.await(
          "SELECT sum(n) FROM (SELECT max(rows_read) n FROM progress GROUP BY stream)", "3");
      Pipeline.stop(run);
    }
    pipeline.ok("run", "--drain", "--no-reconcile");
    assertThat(pipeline.lines("FROM late_records")).isEmpty();
    return pipeline;
  }

  private static void sendAt(long timestamp, Pipeline pipeline, Fact... facts) {
    TestKafka.shared().send(Stream.of(facts).map(f -> pipeline.record(f, 0, timestamp)).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/Los_Angeles", "Asia/Kolkata"})
  void zonelessTimesFollowTheConfiguredZoneWhateverTheMachines(String machineZone) {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(machineZone));
    try {
      var pipeline =
          Pipeline.onKafka(folder, TestKafka.shared(), 1)
              .set("time-zone", "Asia/Shanghai")
              .sendText(Input.ORDERS, 0, "{\"order_id\":1,\"order_time\":\"2026-03-02 18:00:00\"}")
              .sendText(Input.PAYMENTS, 0, "{\"order_id\":1,\"pay_time\":\"2026-03-02T10:04Z\"}");

      pipeline.ok("run", "--drain", "--no-reconcile");

      assertThat(
              pipeline.lines(
                  "SELECT order_date, epoch_ms(pay_time) - epoch_ms(order_time) FROM orders"))
          .containsExactly("2026-03-02,240000");
    } finally {
      TimeZone.setDefault(usual);
    }
  }
}
