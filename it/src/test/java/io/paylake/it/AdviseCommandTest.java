package io.paylake.it;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AdviseCommandTest {
  private static final long STEP = 2 * Times.MINUTE;

  @TempDir Path folder;

  @Test
  void predictsTheLateShareOfARunWithinAFifth() throws Exception {
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .setBoth("watermark", "{emit-interval: 10ms}")
            .set("checkpoints.interval", "1h")
            .set("flink", "{parallelism.default: 1}");
    playAsLive(pipeline, traffic());
    // Whether a payment is late shows only when its hold ends.
    pipeline.ok("run", "--drain", "--no-reconcile");

    List<String> actual =
        pipeline.lines(
            "SELECT 100 * max(late) / max(rows_read) FROM progress GROUP BY stream ORDER BY stream");
    for (String advice :
        List.of(pipeline.ok("advise").out(), pipeline.ok("advise", "--sample").out())) {
      var predicted = Pattern.compile("([\\d.]+)% +([\\d.]+)% .* as configured").matcher(advice);
      assertThat(predicted.find()).as(advice).isTrue();
      for (Input input : Input.values()) {
        double late = Double.parseDouble(actual.get(input.ordinal()));
        assertThat(late).isGreaterThan(5);
        assertThat(Double.parseDouble(predicted.group(input.ordinal() + 1)))
            .as(input.label())
            .isCloseTo(late, withinPercentage(20));
      }
    }
  }

  /**
   * Returns 80 minutes of records by their arrival. A quarter are delayed, by 20 minutes on
   * average.
   */
  private static TreeMap<Long, Fact> traffic() {
    var random = new Random(5);
    var arrivals = new TreeMap<Long, Fact>();
    long end = at("11:20");
    for (long time = at("10:00"); time < end; time += 1000) {
      List<Fact> facts = new ArrayList<>(List.of(order("o" + time, time)));
      if (random.nextInt(10) < 8) {
        facts.add(payment("o" + time, time + random.nextInt(720_000)));
      }
      for (Fact fact : facts) {
        double minutes = random.nextInt(4) == 0 ? -20 * Math.log(random.nextDouble()) : 0;
        arrivals.put(fact.time() + (long) (minutes * Times.MINUTE), fact);
      }
    }
    arrivals.tailMap(end).clear();
    return arrivals;
  }

  /** Each step waits until the one before is read, so that the watermark keeps up. */
  private static void playAsLive(Pipeline pipeline, TreeMap<Long, Fact> arrivals) throws Exception {
    try (StreamRun run = pipeline.start();
        var producer = TestKafka.shared().producer(Map.of())) {
      for (long from = arrivals.firstKey(); from <= arrivals.lastKey(); from += STEP) {
        arrivals
            .subMap(from, from + STEP)
            .forEach((time, fact) -> producer.send(pipeline.record(fact, 0, time)));
        producer.flush();
        long sent = arrivals.headMap(from + STEP).size();
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (run.rowsRead() < sent) {
          assertThat(System.nanoTime()).isLessThan(deadline);
          LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
        }
      }
      Pipeline.stop(run);
    }
  }
}
