package io.paylake.join.interval;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.NaiveAnswer;
import io.paylake.common.RandomShop;
import io.paylake.common.RandomShop.Arriving;
import io.paylake.common.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JoinPropertiesTest {
  static LongStream seeds() {
    return LongStream.range(0, 20);
  }

  /** Plays records with watermarks that trail their arrival, checkpoints, restarts and rescales. */
  private static void play(JoinTimeline join, List<Arriving> records, Random random)
      throws Exception {
    for (Arriving record : records) {
      join.send(record.fact());
      if (random.nextInt(4) == 0) {
        join.watermark(record.at() - random.nextLong(random.nextBoolean() ? 10 : Times.HOUR));
      }
      if (random.nextInt(100) == 0) {
        for (Input input : Input.values()) {
          assertAddsUp(join.counts(input));
        }
      }
      if (random.nextInt(250) == 0) {
        join.restart(1 + random.nextInt(4));
      }
    }
    join.watermark(at("23:59"));
  }

  private static List<Fact> facts(List<Arriving> records) {
    return records.stream().map(Arriving::fact).toList();
  }

  private static void assertExact(List<Arriving> records, Random random) throws Exception {
    var expected = new NaiveAnswer(facts(records));

    try (var join = new JoinTimeline()) {
      play(join, records, random);

      assertThat(join.late).isEmpty();
      assertThat(join.orders).containsExactlyInAnyOrderElementsOf(expected.verdicts());
      assertThat(join.payments).containsExactlyInAnyOrderElementsOf(expected.payments());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void withinTheAllowedLatenessTheStreamAloneIsExact(long seed) throws Exception {
    var random = new Random(seed);
    List<Arriving> records = RandomShop.records(random, 200, 30_000, 0);
    assertExact(records, random);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void recordsThatComeHoursEarlyMeetTheirOrders(long seed) throws Exception {
    var random = new Random(seed);
    List<Arriving> records = new ArrayList<>();
    for (int number = 0; number < 900; number++) {
      long time = at("10:00") + random.nextLong(3 * Times.HOUR);
      Fact fact =
          number < 10
              ? order("o" + number, time)
              : payment("o" + random.nextInt(12), "p" + number, time, 1);
      for (int copies = 1 + random.nextInt(2); copies > 0; copies--) {
        records.add(new Arriving(fact, time - random.nextLong(2 * Times.HOUR)));
      }
    }
    records.sort(Comparator.comparingLong(Arriving::at));
    assertExact(records, random);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void underAnyDelayEveryRecordIsKeptAndCountedOnce(long seed) throws Exception {
    var random = new Random(seed);
    List<Arriving> records = RandomShop.records(random, 200, Times.HOUR / 2, Times.HOUR);

    try (var join = new JoinTimeline()) {
      play(join, records, random);

      List<Fact> kept = new ArrayList<>(join.payments);
      join.orders.forEach(verdict -> kept.add(verdict.order()));
      join.late.forEach(late -> kept.add(late.fact()));
      join.rejects.forEach(reject -> kept.add(reject.conflict()));
      var counts = join.counts(Input.ORDERS).plus(join.counts(Input.PAYMENTS));
      assertThat(join.late).isNotEmpty();
      assertThat(kept).hasSameElementsAs(facts(records));
      assertThat(kept.size() + counts.duplicates()).isEqualTo(records.size());
      assertAddsUp(counts);
      assertThat(counts.open()).isZero();
      assertThat(join.stateEntries()).isZero();
    }
  }

  @Test
  void onOrderedInputThePairsAreThoseOfFlinksIntervalJoin() throws Exception {
    var random = new Random(7);
    List<Arriving> records = new ArrayList<>();
    // One order and one payment for an id, so that each deciding payment is a pair.
    var seen = new HashSet<String>();
    for (Arriving record : RandomShop.records(random, 3_000, 0, 0)) {
      Fact fact = record.fact();
      if (fact.currency().equals("EUR") && seen.add(fact.input() + fact.orderId())) {
        records.add(record);
      }
    }
    var env = StreamExecutionEnvironment.createLocalEnvironment(1);
    List<String> flinks =
        keyed(env, records, Input.ORDERS)
            .intervalJoin(keyed(env, records, Input.PAYMENTS))
            .between(Duration.ofMinutes(-1), Duration.ofMinutes(10))
            .process(new Pair())
            .executeAndCollect(records.size());

    try (var join = new JoinTimeline()) {
      play(join, records, random);

      Stream<String> pairs =
          join.orders.stream()
              .filter(verdict -> verdict.paidInTime())
              .map(v -> v.order().orderId() + " " + v.order().time() + " " + v.payTime());
      assertThat(flinks).hasSizeGreaterThan(1_000);
      assertThat(pairs.sorted().toList()).isEqualTo(flinks.stream().sorted().toList());
    }
  }

  private static KeyedStream<Tuple2<String, Long>, String> keyed(
      StreamExecutionEnvironment env, List<Arriving> records, Input input) {
    List<Tuple2<String, Long>> tuples =
        facts(records).stream()
            .filter(fact -> fact.input() == input)
            .map(fact -> Tuple2.of(fact.orderId(), fact.time()))
            .toList();
    return env.fromData(tuples)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Tuple2<String, Long>>forMonotonousTimestamps()
                .withTimestampAssigner((tuple, unused) -> tuple.f1))
        .keyBy(tuple -> tuple.f0, Types.STRING);
  }

  private static final class Pair
      extends ProcessJoinFunction<Tuple2<String, Long>, Tuple2<String, Long>, String> {
    @Override
    public void processElement(
        Tuple2<String, Long> order, Tuple2<String, Long> paid, Context at, Collector<String> out) {
      out.collect(order.f0 + " " + order.f1 + " " + paid.f1);
    }
  }

  private static void assertAddsUp(Counts counts) {
    assertThat(counts.stored() + counts.late() + counts.duplicates() + counts.open())
        .isEqualTo(counts.usable());
  }
}
