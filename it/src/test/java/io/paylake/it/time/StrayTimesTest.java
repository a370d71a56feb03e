package io.paylake.it.time;

import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.feed.FeedReader;
import io.paylake.it.Pipeline;
import io.paylake.shop.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One wrong time among an order every ten seconds, each paid a minute later. */
@Tag("slow")
class StrayTimesTest {
  private static final long DAY = Instant.parse("2024-03-04T09:00:00Z").toEpochMilli();
  private static final long YEAR = 365 * Times.DAY;

  @TempDir Path folder;

  private static List<Fact> traffic(long from, int minutes) {
    return LongStream.iterate(
            from, time -> time < from + minutes * Times.MINUTE, time -> time + 10_000)
        .boxed()
        .<Fact>flatMap(
            time -> Stream.of(order("o" + time, time), payment("o" + time, time + Times.MINUTE)))
        .toList();
  }

  private Pipeline filesWith(Fact stray, int place) {
    List<Fact> facts = new ArrayList<>(traffic(DAY, 110));
    facts.add(place, stray);
    return Pipeline.onFiles(folder).set("warehouse.success-markers", "true").send(0, facts);
  }

  @ParameterizedTest
  @CsvSource({"run --drain, 0", "run --drain, 400", "run --drain, 1320", "load, 400"})
  void aRowDatedAYearLaterSealsNothingAndIsRejectedWithItsPlace(String command, int place) {
    Pipeline pipeline = filesWith(order("stray", DAY + YEAR), place);

    String err = pipeline.ok((Object[]) command.split(" ")).err();

    assertThat(err).contains(".jsonl:%d is dated 2025-03-04T09:00:00Z".formatted(place / 2 + 1));
    assertThat(pipeline.lines("SELECT reason, order_id, source_offset FROM rejects"))
        .containsExactly("stray-time,stray," + (place / 2 + 1));
    assertThat(pipeline.lines("SELECT count(*), bool_and(paid_in_time) FROM orders"))
        .containsExactly("660,true");
    assertThat(pipeline.lines("FROM late_records WHERE origin = 'late'")).isEmpty();
    assertThat(pipeline.run("wait", "--until", "2024-03-04T12:00:00Z", "--timeout", "0").status())
        .isOne();
    pipeline.ok("verify");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --drain", "load"})
  void tenPaidOrdersInARowWithAMistypedDaySealNothing(String command) {
    List<Fact> facts = new ArrayList<>(traffic(DAY, 110));
    facts.addAll(400, traffic(DAY + 20 * Times.DAY, 2).subList(0, 20));
    var pipeline = Pipeline.onFiles(folder).send(0, facts);

    pipeline.ok((Object[]) command.split(" "));

    assertThat(pipeline.lines("SELECT reason, count(*) FROM rejects GROUP BY 1"))
        .containsExactly("stray-time,20");
    assertThat(pipeline.lines("SELECT count(*) FROM seals")).containsExactly("2");
    assertThat(pipeline.lines("FROM late_records WHERE origin = 'late'")).isEmpty();
  }

  @Test
  void fivePaidOrdersAtTheEndWithAMistypedYearMoveNoTime() {
    var pipeline =
        Pipeline.onFiles(folder)
            .send(0, traffic(DAY, 110))
            .send(0, traffic(DAY + YEAR, 1).subList(0, 10));

    pipeline.ok("run", "--once");

    assertThat(pipeline.lines("FROM orders WHERE year(order_time) > 2024")).isEmpty();
    assertThat(pipeline.lines("FROM rejects")).isEmpty();

    assertThat(pipeline.lines("SELECT hour(hour) FROM seals")).containsExactly("9");
  }

  @Test
  void aShopThatReopensAfterAMonthGoesThroughAndItsFirstRejectedOrderComesBack() {
    long reopened = DAY + 31 * Times.DAY;
    Pipeline pipeline = filesWith(order("first", reopened), 1320);
    pipeline.ok("run", "--drain");
    pipeline.ok("reconcile", "--retry-rejects");
    assertThat(pipeline.lines("SELECT count(*) FROM seals")).containsExactly("2");

    pipeline.send(0, traffic(reopened, 30)).ok("run", "--drain");
    pipeline.ok("reconcile", "--retry-rejects");

    assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("841");
    assertThat(
            pipeline.lines(
                "SELECT count(*), count(empty_until) FROM seals WHERE hour < '2024-04-04'"))
        .containsExactly("3,1");
    pipeline.ok("wait", "--until", "2024-04-04T10:00:00Z", "--reconciled", "--timeout", "0");
    pipeline.ok("verify");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --drain", "load"})
  void aRowDated2000IsStoredAndCostsNoMoreThanItsOwnDay(String command) throws IOException {
    Pipeline pipeline =
        filesWith(order("stray", Instant.parse("2000-01-01T05:00:00Z").toEpochMilli()), 0);

    try (var feed = new FeedReader()) {
      String err =
          pipeline
              .set("live", "{kafka: %s}".formatted(feed.yaml()))
              .ok((Object[]) command.split(" "))
              .err();
      assertThat(err).contains(".jsonl:1 is dated 2000-01-01T05:00:00Z");
    }

    assertThat(pipeline.lines("SELECT count(*) FROM orders")).containsExactly("661");
    assertThat(pipeline.lines("SELECT (SELECT count(*) FROM seals), count(*) FROM corrections"))
        .containsExactly("4,4");
    try (Stream<Path> markers = Files.list(folder.resolve("warehouse/paylake/seals/sealed"))) {
      assertThat(markers).hasSize(4);
    }
    pipeline.ok("wait", "--until", "2024-03-04T11:00:00Z", "--reconciled", "--timeout", "0");
    pipeline.ok("verify");
  }

  @Test
  void aClockThatIsFourMinutesFastClosesNoOrderEarlyAndSendsNoAlert() throws Exception {
    long now = System.currentTimeMillis();
    var pipeline =
        Pipeline.onKafka(folder, TestKafka.shared(), 1)
            .set("window", "3m")
            .setBoth("watermark", "{idle-after: 500ms}");
    pipeline.send(
        0,
        LongStream.range(0, 50).mapToObj(n -> order("o" + n, now - 50_000 + n * 1_000)).toList());
    pipeline.send(order("fast", now + 4 * Times.MINUTE), payment("fast", now + 4 * Times.MINUTE));

    try (var feed = new FeedReader()) {
      try (var run = pipeline.set("live", "{kafka: %s}".formatted(feed.yaml())).start()) {
        pipeline.await(
            "SELECT count(*) > 10 FROM progress WHERE partitions[1].state = 'idle'", "true");
        Pipeline.stop(run);
      }

      assertThat(feed.history("unpaid_alerts", "order_id")).isEmpty();
    }
    assertThat(pipeline.lines("FROM orders")).isEmpty();
    assertThat(pipeline.lines("SELECT bool_and(join_watermark <= committed_at) FROM progress"))
        .containsExactly("true");
    pipeline.ok("run", "--drain");
    assertThat(pipeline.lines("SELECT order_id FROM orders WHERE paid_in_time"))
        .containsExactly("fast");
  }
}
