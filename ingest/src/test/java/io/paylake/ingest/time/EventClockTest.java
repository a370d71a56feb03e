package io.paylake.ingest.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Input.ORDERS;
import static io.paylake.common.Input.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.ingest.evidence.PartitionReport;
import io.paylake.ingest.time.ReaderWatermark.Sender;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EventClockTest {
  private EventClock clock = start(RunMode.LIVE);
  private long now = at("10:00");

  private static EventClock start(RunMode mode) {
    return new EventClock(
        Rules.DEFAULT, mode, ClockState.startingAt(Times.NONE, Times.NONE, Map.of()), 1);
  }

  private void readerWatermark(Input input, boolean holding, long time) {
    var times = new TimeClusters();
    times.add(order("o", time), SourcePosition.UNKNOWN);
    var sender = new Sender(input, 0, 1, 0, 1, 1, 1);
    clock.accept(new ReaderWatermark(sender, holding, time, times, List.of(), time, now, now));
  }

  private void flowing(Input input, String time) {
    readerWatermark(input, true, at(time));
  }

  private void silentSince(Input input, String time) {
    readerWatermark(input, false, at(time));
  }

  @Test
  void followsTheLesserInputAndNeverGoesBack() {
    flowing(ORDERS, "10:00");
    assertThat(clock.watermark()).isEqualTo(Times.NONE);
    flowing(PAYMENTS, "09:50");
    assertThat(clock.watermark()).isEqualTo(at("09:50"));
    silentSince(PAYMENTS, "09:50");
    assertThat(clock.watermark()).isEqualTo(at("10:00"));
    flowing(PAYMENTS, "09:51");
    flowing(ORDERS, "10:30");
    assertThat(clock.watermark()).isEqualTo(at("10:00"));
  }

  @Test
  void waitsForEveryPartitionToFindItsReader() {
    flowing(PAYMENTS, "10:00");
    long time = at("09:00");
    var first = new Sender(ORDERS, 0, 1, 0, 2, 1, 2);
    clock.accept(
        new ReaderWatermark(first, true, time, new TimeClusters(), List.of(), now, now, now));
    var unassigned = new Sender(ORDERS, 0, 1, 1, 2, 0, 2);
    clock.accept(
        new ReaderWatermark(
            unassigned, false, Times.NONE, new TimeClusters(), List.of(), now, now, now));

    assertThat(clock.watermark()).isEqualTo(Times.NONE);
  }

  @Test
  void anIdleReaderThatIsNoLongerHeardHolds() {
    flowing(ORDERS, "10:00");
    silentSince(PAYMENTS, "09:50");
    now = at("10:20");
    flowing(ORDERS, "10:20");

    assertThat(clock.watermark()).isEqualTo(at("10:00"));
  }

  @Test
  void inSilenceTimeFollowsTheWallClockAsFarAsBothInputsConfirmIt() {
    now = at("10:56");
    silentSince(ORDERS, "10:55");
    silentSince(PAYMENTS, "10:50");
    assertThat(clock.watermark()).isEqualTo(at("10:56"));
    now = at("11:12");
    silentSince(ORDERS, "10:55");
    assertThat(clock.watermark()).isEqualTo(at("10:56"));
    silentSince(PAYMENTS, "10:50");

    assertThat(clock.watermark()).isEqualTo(at("11:12"));
    assertThat(clock.takeFlags())
        .contains(new FlaggedTime(Flag.QUIET, Times.NONE, at("11:00")))
        .noneMatch(flagged -> flagged.flag() == Flag.SUSPECT);
  }

  @Test
  void anEndedInputHoldsOnceButNotADrain() {
    clock = start(RunMode.ONCE);
    silentSince(ORDERS, "12:30");
    silentSince(PAYMENTS, "10:05");
    assertThat(clock.watermark()).isEqualTo(at("10:05"));

    clock = start(RunMode.DRAIN);
    silentSince(ORDERS, "12:30");
    silentSince(PAYMENTS, "10:05");
    assertThat(clock.watermark()).isEqualTo(at("13:11:30"));
  }

  @Test
  void anOutageThatFormatThreeKnewOfGoesOn() {
    var out = new ByteWriter();
    LongStream.of(at("10:50"), at("10:50"), at("10:30"), at("10:50")).forEach(out::writeOptional);
    LongStream.of(3_000, 2_000, 0, 0, 0, 1).forEach(out::writeUnsigned);
    clock =
        new EventClock(
            Rules.DEFAULT,
            RunMode.LIVE,
            new ClockState.StoredForm().read(new ByteReader(out.toByteArray()), 1),
            1);

    now = at("11:20");
    var silent = List.of(PartitionReport.of("payments-0", true, Times.NONE, 30_000, List.of()));
    clock.accept(
        new ReaderWatermark(
            new Sender(PAYMENTS, 0, 1, 0, 1, 1, 1),
            false,
            Times.NONE,
            new TimeClusters(),
            silent,
            now,
            now,
            now));
    flowing(ORDERS, "11:20");

    assertThat(clock.takeFlags())
        .extracting(
            FlaggedTime::flag, FlaggedTime::from, FlaggedTime::until, FlaggedTime::partition)
        .containsExactly(tuple(Flag.SUSPECT, at("10:00"), at("11:00"), "payments-0"));
  }
}
