package io.paylake.ingest.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.Reading;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.junit.jupiter.api.Test;

class PartitionClockTest {
  private static final SourcePosition SOMEWHERE = new SourcePosition("t-0", 0, Times.NONE);

  private static final long NOW = at("23:30") + 700 * Times.DAY;

  private long now = NOW;
  private PartitionClock clock = with("{}");

  /** A generator that claims far more than it can know. */
  public static final class Reckless implements WatermarkGenerator<Reading> {
    @Override
    public void onEvent(Reading reading, long time, WatermarkOutput output) {}

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      output.emitWatermark(Watermark.MAX_WATERMARK);
    }
  }

  private static PartitionClock with(String watermark) {
    String yaml =
        "{orders: {files: o, watermark: %s}, payments: {files: p}, warehouse: {path: w}}"
            .formatted(watermark);
    var config = Config.parse(yaml, Path.of("paylake.yaml"), Map.of());
    var generator =
        WatermarkGenerators.create(
            config.firstBlock(Input.ORDERS).watermark(), PartitionClockTest.class.getClassLoader());
    return new PartitionClock("t-0", generator, 30_000, config.maxFutureMillis(), Times.NONE, 0);
  }

  /** Gives a record that is the last for a while. */
  private long after(String time, boolean marker) {
    read(at(time), marker);
    return afterAPause();
  }

  private long read(long time, boolean marker) {
    clock.onEvent(new Reading.Usable(order("o", time), SOMEWHERE, marker), time, Times.NONE, now);
    clock.tick(now);
    return clock.watermark();
  }

  private long readAll(long... times) {
    LongStream.of(times).forEach(time -> read(time, false));
    return clock.watermark() + 1;
  }

  private long afterAPause() {
    now += 2_000;
    clock.readUpTo(0);
    clock.onEnd(0, now);
    clock.tick(now);
    return clock.watermark();
  }

  @Test
  void oneRecordAheadOfItsNeighboursMovesNoTimeWhereverItStands() {
    clock = with("{strategy: monotonous}");
    long nextYear = at("10:00") + 365 * Times.DAY;

    assertThat(readAll(nextYear, at("10:00"), at("10:00:01"))).isEqualTo(at("10:00:01"));
    assertThat(readAll(at("10:04:01"), at("09:00"), at("10:00:02"))).isEqualTo(at("10:00:02"));
    assertThat(readAll(nextYear, nextYear + 1, nextYear + 2, at("10:00:02")))
        .isEqualTo(at("10:00:02"));
    read(at("10:00") + Times.DAY, false);
    assertThat(afterAPause() + 1).isEqualTo(at("10:00:02"));
  }

  @Test
  void aShopThatReopensAfterAMonthMovesOnWithItsSixthRecordOnceNoOldOneFollows() {
    clock = with("{strategy: monotonous}");
    long reopened = at("10:00") + 31 * Times.DAY;
    after("10:00", false);

    readAll(reopened, reopened + 1, reopened + 2, reopened + 3, reopened + 1_000);
    assertThat(afterAPause() + 1).isEqualTo(at("10:00"));
    assertThat(readAll(reopened + 2_000)).isEqualTo(at("10:00"));
    assertThat(afterAPause() + 1).isEqualTo(reopened + 2_000);
  }

  @Test
  void aSlowLiveShopNeedsNoWitnessAndAFastClockGetsNoFurtherThanTheWallClock() {
    clock = with("{strategy: monotonous}");
    now = at("10:00");
    after("10:00", false);

    now = at("10:20");
    assertThat(readAll(now)).isEqualTo(now);
    assertThat(readAll(at("10:24"), at("10:24:01"), at("10:24:02"))).isEqualTo(now);
  }

  @Test
  void aCatchUpIsReportedWithItsRecordsAndALiveFlowAtTheEmitInterval() {
    after("10:00", false);
    clock.report(now);

    readAll(at("10:00:05"));
    assertThat(clock.isReportDue()).isFalse();
    readAll(at("10:00:10"), at("10:00:20"));
    assertThat(clock.isReportDue()).isTrue();
  }

  @Test
  void filesAreNotIdleBeforeTheNextIsOverdue() {
    clock.readUpTo(5);
    clock.expectBy(90_000);

    clock.onEnd(5, 60_000);
    assertThat(clock.state(60_000)).isEqualTo(State.WAITING);
    clock.onEnd(5, 90_000);
    assertThat(clock.state(90_000)).isEqualTo(State.IDLE);
  }

  @Test
  void boundedTrailsTheNewestRecord() {
    assertThat(after("10:00:10", false)).isEqualTo(at("10:00:04.999"));
    assertThat(after("10:00:07", false)).isEqualTo(at("10:00:04.999"));
  }

  @Test
  void monotonousStaysJustBehindTheNewestRecord() {
    clock = with("{strategy: monotonous}");
    assertThat(after("10:00:10", false)).isEqualTo(at("10:00:09.999"));
  }

  @Test
  void punctuatedMovesOnMarkersAlone() {
    clock = with("{strategy: punctuated, marker: {status: DONE}}");
    assertThat(after("10:00", false)).isEqualTo(Times.NONE);
    assertThat(after("10:01", true)).isEqualTo(at("10:01"));
    assertThat(after("10:02", false)).isEqualTo(at("10:01"));
    clock.onEvent(new Reading.Filtered(SOMEWHERE, at("10:03")), at("10:03"), Times.NONE, now);
    assertThat(clock.watermark()).isEqualTo(at("10:03"));
  }

  @Test
  void aMarkerCountsInFullWhenItIsTheFirstRecordOrComesAfterALongPause() {
    clock = with("{strategy: punctuated, marker: {status: DONE}}");
    assertThat(after("10:00", true)).isEqualTo(at("10:00"));
    assertThat(after("10:30", true)).isEqualTo(at("10:30"));
  }

  @Test
  void hybridTrailsAndJumpsToAMarker() {
    clock = with("{strategy: hybrid, max-delay: 1m, marker: {status: DONE}}");
    assertThat(after("10:05", false)).isEqualTo(at("10:03:59.999"));
    assertThat(after("10:04:30", true)).isEqualTo(at("10:04:30"));
  }

  @Test
  void aUsersGeneratorCannotRunFarPastTheRecords() {
    clock = with("{class: '%s'}".formatted(Reckless.class.getName()));
    assertThat(after("10:00", false)).isEqualTo(at("10:05"));
  }

  @Test
  void aMissingGeneratorClassIsAConfigurationError() {
    assertThatThrownBy(() -> with("{class: com.example.Missing}"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("com.example.Missing");
  }

  @Test
  void aRecordCountsForNoLaterThanItsSourceTime() {
    clock = with("{strategy: monotonous}");
    clock.onEvent(new Reading.Filtered(SOMEWHERE, at("23:00")), at("23:00"), at("10:00"), now);
    clock.tick(now);

    assertThat(afterAPause()).isEqualTo(at("09:59:59.999"));
  }

  @Test
  void idleOnlyWhileTheSourceConfirmsThatNothingIsLeft() {
    clock.readUpTo(5);
    clock.onEnd(5, 29_000);
    assertThat(clock.state(31_000)).isEqualTo(State.ACTIVE);
    clock.onEnd(5, 31_000);
    assertThat(clock.state(31_000)).isEqualTo(State.IDLE);
    clock.onEnd(6, 32_000);
    assertThat(clock.state(32_000)).isEqualTo(State.ACTIVE);
    assertThat(clock.state(40_000)).isEqualTo(State.UNREACHABLE);
    clock.onEnd(9, 90_000);
    assertThat(clock.state(90_000)).isEqualTo(State.ACTIVE);
  }

  @Test
  void aPartitionThatBringsOnlyFilteredRowsGoesIdle() {
    for (long second = 1; second <= 32; second++) {
      clock.readUpTo(second * 10);
      clock.onEnd(second * 10 - 3, second * 1_000);
    }
    assertThat(clock.state(32_000)).isEqualTo(State.IDLE);
  }
}
