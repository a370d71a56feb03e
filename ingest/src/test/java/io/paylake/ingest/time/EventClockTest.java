package io.paylake.ingest.time;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Input.ORDERS;
import static io.paylake.common.Input.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.time.ReaderWatermark.Arrivals;
import io.paylake.ingest.time.ReaderWatermark.Sender;
import org.junit.jupiter.api.Test;

class EventClockTest {
  private EventClock clock = start(RunMode.LIVE);
  private long now = at("10:00");

  private static EventClock start(RunMode mode) {
    return new EventClock(Rules.DEFAULT, mode, ClockState.startingAt(Times.NONE, Times.NONE));
  }

  private void readerWatermark(Input input, boolean holding, long time, Arrivals arrivals) {
    var sender = new Sender(input, 0, 1, 0, 1, 1, 1);
    clock.accept(new ReaderWatermark(sender, holding, time, time, arrivals, time, now, now));
  }

  private void flowing(Input input, String time) {
    readerWatermark(input, true, at(time), Arrivals.NONE);
  }

  private void silentSince(Input input, String time) {
    readerWatermark(input, false, at(time), Arrivals.NONE);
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
    clock.accept(new ReaderWatermark(first, true, time, time, Arrivals.NONE, now, now, now));
    var unassigned = new Sender(ORDERS, 0, 1, 1, 2, 0, 2);
    clock.accept(
        new ReaderWatermark(unassigned, false, Times.NONE, 0, Arrivals.NONE, now, now, now));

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

  private void ordersFlowWhilePaymentsStopAtHalfPast(int ordersAMinute, boolean paymentsHold) {
    readerWatermark(
        PAYMENTS, true, at("10:30"), new Arrivals(20L * ordersAMinute, at("10:00"), at("10:30")));
    readerWatermark(
        ORDERS, true, at("10:30"), new Arrivals(30L * ordersAMinute, at("10:00"), at("10:30")));
    for (now = at("10:31"); now <= at("11:20"); now += Times.MINUTE) {
      readerWatermark(PAYMENTS, paymentsHold, at("10:30"), Arrivals.NONE);
      readerWatermark(ORDERS, true, now, new Arrivals(ordersAMinute, now - Times.MINUTE, now));
      if (now == at("10:50")) {
        clock = new EventClock(Rules.DEFAULT, RunMode.LIVE, clock.state());
      }
    }
  }

  @Test
  void silentPaymentsUnderManyOrdersAreSuspectAcrossARestart() {
    ordersFlowWhilePaymentsStopAtHalfPast(100, false);

    assertThat(clock.takeFlags())
        .containsExactly(new FlaggedTime(Flag.SUSPECT, at("10:20"), at("11:09:30")));
  }

  @Test
  void ordersFromBeforeARestartStillShowAnOutage() {
    flowing(PAYMENTS, "10:58");
    readerWatermark(ORDERS, true, at("11:00"), new Arrivals(200, at("10:58"), at("11:00")));
    clock = new EventClock(Rules.DEFAULT, RunMode.LIVE, clock.state());
    now = at("11:12");
    silentSince(PAYMENTS, "10:58");
    flowing(ORDERS, "11:12");

    assertThat(clock.takeFlags()).extracting(FlaggedTime::flag).containsExactly(Flag.SUSPECT);
  }

  @Test
  void slowPaymentsAreNeverSuspect() {
    ordersFlowWhilePaymentsStopAtHalfPast(100, true);

    assertThat(clock.watermark()).isEqualTo(at("10:30"));
    assertThat(clock.takeFlags()).isEmpty();
  }

  @Test
  void aFewUnpaidOrdersAreALull() {
    now = at("12:00");
    silentSince(PAYMENTS, "10:30");
    readerWatermark(ORDERS, true, now, new Arrivals(15, at("10:30"), now));

    assertThat(clock.watermark()).isEqualTo(now);
    assertThat(clock.takeFlags()).isEmpty();
  }
}
