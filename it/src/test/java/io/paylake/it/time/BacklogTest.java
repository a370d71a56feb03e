package io.paylake.it.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import io.paylake.warehouse.LocalFileIO;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backlog is never taken for silence, and never all taken into state. */
@Tag("slow")
class BacklogTest {
  @TempDir Path folder;

  /** Storage that takes no file of orders until it is let go. */
  public static final class StallingStorage implements FileIO {
    static final CompletableFuture<Void> STALLED = new CompletableFuture<>();
    static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();

    private final LocalFileIO files = new LocalFileIO();

    @Override
    public OutputFile newOutputFile(String path) {
      if (path.contains("/orders/data/")) {
        STALLED.complete(null);
        RELEASED.join();
      }
      return files.newOutputFile(path);
    }

    @Override
    public InputFile newInputFile(String path) {
      return files.newInputFile(path);
    }

    @Override
    public void deleteFile(String path) {
      files.deleteFile(path);
    }
  }

  /** Slows its reader down to at most 5,000 payments, or 50,000 orders, a second. */
  public static final class Slow extends BoundedOutOfOrdernessWatermarks<Reading> {
    private long seen;

    public Slow() {
      super(Duration.ZERO);
    }

    @Override
    public void onEvent(Reading reading, long time, WatermarkOutput output) {
      super.onEvent(reading, time, output);
      boolean payment = ((Reading.Usable) reading).fact() instanceof Payment;
      if (++seen % (payment ? 5 : 50) == 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  /** Sends orders evenly over a day, every third paid after a minute, and leaves a hole in one. */
  private static void sendADay(Pipeline pipeline, int orders) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int index = 0; index < orders; index++) {
      long time = at("00:00") + Times.DAY * index / orders;
      int partition = time >= at("08:00") && time < at("10:00") ? 0 : index % 2;
      records.add(pipeline.record(order("o" + index, time), partition, time));
      if (index % 3 == 0) {
        records.add(pipeline.record(payment("o" + index, time + Times.MINUTE), partition, time));
      }
    }
    TestKafka.shared().send(records);
  }

  @Test
  void aStalledSinkMakesNothingLate() throws Exception {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 2)
            .setBoth("watermark", "{idle-after: 200ms}")
            .set(
                "warehouse.catalog",
                "{type: jdbc, uri: 'jdbc:sqlite:%s', jdbc.busy_timeout: 60000, io-impl: '%s'}"
                    .formatted(folder.resolve("catalog.db"), StallingStorage.class.getName()));
    sendADay(pipeline, 150_000);

    try (var unused = pipeline.start()) {
      StallingStorage.STALLED.get(2, TimeUnit.MINUTES);
      StallingStorage.RELEASED.completeOnTimeout(null, 2, TimeUnit.SECONDS).get();
      pipeline.await("SELECT count(*) >= 23 FROM seals", "true");

      assertThat(pipeline.lines("FROM late_records")).isEmpty();
      assertThat(
              pipeline.lines(
                  """
                  SELECT count(*), count(*) FILTER (paid_in_time) FROM orders
                  WHERE hour(order_time) < 12"""))
          .containsExactly("75000,25000");
    }
  }

  @Test
  void aDayWithSlowPaymentsReplaysInBoundedState() {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 2)
            .set("checkpoints.interval", "200ms")
            .setBoth(
                "watermark", "{class: '%s', emit-interval: 10ms}".formatted(Slow.class.getName()));
    sendADay(pipeline, 90_000);

    pipeline.ok("run", "--drain", "--no-reconcile");

    assertThat(pipeline.lines("SELECT count(*), count(*) FILTER (paid_in_time) FROM orders"))
        .containsExactly("90000,30000");
    assertThat(pipeline.lines("FROM late_records")).isEmpty();
    // Unaligned, most of the 90,000 would be open at once. A window holds 700.
    String open =
        "SELECT median(open)::INT FROM progress WHERE stream = 'orders' AND rows_read > 0";
    assertThat(Integer.parseInt(pipeline.lines(open).get(0))).isLessThan(9_000);
  }
}
