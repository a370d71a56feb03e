package io.paylake.feed.alert;

import static io.paylake.common.Times.DAY;
import static io.paylake.common.Times.MINUTE;
import static io.paylake.feed.alert.AlertedShop.SETTINGS;
import static io.paylake.feed.alert.AlertedShop.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.feed.alert.AlertJournal.Entry;
import io.paylake.ingest.time.RunMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays one hour, in which adyen is out from minute 20 to 30, and payments from 45 to 50. */
class AnnouncerTest {
  private static final List<String> ALL =
      List.of("adyen", "adyen resolved", "[payments-0]", "[payments-0] resolved");
  private static final List<AlertUpdate> UPDATES = new ArrayList<>();
  private static final LongUnaryOperator LIVE = time -> time;

  private final Announcements heard = new Announcements();
  private IncidentDetector detector = new IncidentDetector(SETTINGS);
  private Announcer announcer = new Announcer(SETTINGS, detector, Entry.EMPTY, heard);

  @BeforeAll
  static void record() {
    var shop = new AlertedShop(2);
    shop.tap = UPDATES::add;
    shop.run(20 * MINUTE).with("adyen", 0).run(10 * MINUTE).with("adyen", 0.85).run(15 * MINUTE);
    shop.stopped.add(Input.PAYMENTS);
    shop.run(5 * MINUTE).stopped.clear();
    shop.run(10 * MINUTE);
  }

  private void play(int fromMinute, int toMinute, LongUnaryOperator wallClock) {
    for (AlertUpdate update : UPDATES) {
      if (update.time() > START + fromMinute * MINUTE
          && update.time() <= START + toMinute * MINUTE) {
        announcer.accept(update, wallClock.applyAsLong(update.time()));
      }
    }
  }

  private void restart(byte[] checkpoint) {
    detector = new IncidentDetector(SETTINGS);
    detector.restore(checkpoint, segment -> false);
    announcer = new Announcer(SETTINGS, detector, heard.journal, heard);
  }

  @ParameterizedTest
  @CsvSource({"0,25", "19,22", "22,25", "25,25", "25,35", "19,35", "44,47", "47,48", "47,55"})
  void aCrashRepeatsNoMessageAndLosesNone(int checkpointMinute, int crashMinute) {
    play(0, checkpointMinute, LIVE);
    byte[] checkpoint = detector.toBytes();
    play(checkpointMinute, crashMinute, LIVE);

    restart(checkpoint);
    play(Math.max(0, checkpointMinute - 10), 60, LIVE);

    assertThat(heard.lines()).isEqualTo(ALL);
  }

  @Test
  void aReplayAnnouncesNothing() {
    play(0, 60, time -> time + DAY);

    assertThat(heard.news).isEmpty();
    assertThat(heard.caughtUp).isFalse();
  }

  @Test
  void aCatchUpAnnouncesOnlyWhatIsStillWrong() {
    play(0, 48, time -> START + 48 * MINUTE);

    assertThat(heard.lines()).containsExactly("[payments-0]");
  }

  @Test
  void aFallThatBeganWhileTheStreamWasDownIsAnnouncedIfItLasts() {
    play(0, 29, time -> START + 29 * MINUTE);

    assertThat(heard.lines()).containsExactly("adyen");
  }

  @Test
  void aFallAtTheEndOfOldDataIsNoNewsWhenTimeCatchesUp() {
    play(0, 29, time -> START + 120 * MINUTE);
    announcer.accept(
        new AlertUpdate(0, 1, START + 120 * MINUTE, List.of(), List.of()), START + 120 * MINUTE);

    assertThat(heard.news).isEmpty();
  }

  @Test
  void aDrainAnnouncesNothingAndTeachesTheNextRun() {
    var drain = new AlertSettings(SETTINGS.rules(), SETTINGS.dimensions(), true, 0, RunMode.DRAIN);
    announcer = new Announcer(drain, detector, Entry.EMPTY, heard);
    play(0, 25, LIVE);
    assertThat(heard.news).isEmpty();

    restart(detector.toBytes());
    play(25, 27, LIVE);

    assertThat(heard.lines()).containsExactly("adyen");
  }

  @Test
  void aStepIsJudgedOnlyWhenEverySubtaskHasSentIt() {
    for (AlertUpdate each : UPDATES) {
      announcer.accept(new AlertUpdate(0, 2, each.time(), List.of(), List.of()), each.time());
    }
    for (AlertUpdate each : UPDATES) {
      announcer.accept(
          new AlertUpdate(1, 2, each.time(), each.steps(), each.silent()), each.time());
    }

    assertThat(heard.lines()).isEqualTo(ALL);
  }
}
