package io.paylake.ingest.time;

import io.paylake.common.Times;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.Reading;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one wrong timestamp from moving a partition's time. A record <em>leaps</em> if it is well
 * ahead of those before it, by more than the wall clock has moved meanwhile. It counts once further
 * records have leapt too, and never if the next record carries on from the old time.
 */
final class LeapFilter {
  private static final Logger LOG = LoggerFactory.getLogger(LeapFilter.class);
  private static final long STEP_MILLIS = 10_000;
  private static final int WITNESSES = 3;

  /** A longer leap could seal hours, and so needs more. */
  private static final long LONG_LEAP_MILLIS = 6 * Times.HOUR;

  private static final int WITNESSES_OF_A_LONG_LEAP = 50;

  private static final int MOST_WARNINGS_AN_HOUR = 3;

  /** Takes the records that count. */
  interface Listener {
    void onCounted(Reading reading, long time);
  }

  /** A record that waits. If its own time is in the future, {@code time} is when it was sent. */
  private record Leap(Reading reading, long time, boolean future) {}

  private final Listener listener;
  private final long startWatermark;
  private final List<Leap> leaps = new ArrayList<>();
  private long newest = Times.NONE;
  private long newestAt;
  private long warnedHour;
  private int warnings;

  LeapFilter(long startWatermark, Listener listener) {
    this.startWatermark = startWatermark;
    this.listener = listener;
  }

  /** Takes a record that was sent no later than {@code sentAt}. */
  void accept(Reading reading, long stamped, long sentAt, long now) {
    long time = Math.min(stamped, sentAt);
    boolean future = stamped - Times.SECOND > sentAt;
    if (future || !(isStep(time, now) || (isMarker(reading) && !isLong(time)))) {
      leaps.add(new Leap(reading, time, future));
      while (leaps.size() >= WITNESSES
          && (leaps.size() >= WITNESSES_OF_A_LONG_LEAP || !isLong(earliest().time))) {
        countEarliest(now);
      }
    } else if (leaps.isEmpty() || (newest != Times.NONE && time < newest - STEP_MILLIS)) {
      count(reading, time, now);
    } else {
      drop(leaps, time, now);
      count(reading, time, now);
    }
  }

  /**
   * Takes the news that nothing has followed the leaps, and returns whether any counts for that.
   */
  boolean settle(long now) {
    // After a start, nothing shows how busy the partition is, and a run by cron may read only one
    // record.
    long recent = now - (newest == Times.NONE ? 2 * Times.DAY : Times.HOUR);
    int before = leaps.size();
    while (!leaps.isEmpty()
        && (leaps.size() >= witnessesAtAnEnd()
            || !isLong(earliest().time)
            || earliest().time > recent)) {
      countEarliest(now);
    }
    return leaps.size() < before;
  }

  /** Records that {@link TimeClusters} would call stray are no evidence. */
  private int witnessesAtAnEnd() {
    return isLong(earliest().time)
            && earliest().time - Math.max(newest, startWatermark) > TimeClusters.FAR_MILLIS
        ? TimeClusters.MOST_AT_AN_END + 1
        : WITNESSES;
  }

  private Leap earliest() {
    return Collections.min(leaps, Comparator.comparingLong(Leap::time));
  }

  private void countEarliest(long now) {
    Leap earliest = earliest();
    drop(leaps.subList(0, leaps.indexOf(earliest)), earliest.time, now);
    leaps.remove(0);
    count(earliest.reading, earliest.time, now);
    if (leaps.stream().anyMatch(leap -> !leap.future && isStep(leap.time, now))) {
      countEarliest(now);
    }
  }

  /**
   * Lets go of leaps that a later record, of this time, has not followed. Those near it were only
   * out of order.
   */
  private void drop(List<Leap> refuted, long time, long now) {
    for (Leap leap : refuted) {
      if (!leap.future && leap.time <= time + STEP_MILLIS) {
        count(leap.reading, leap.time, now);
      } else if (leap.reading instanceof Reading.Usable usable) {
        warn(usable, leap.future, time, now);
      }
    }
    refuted.clear();
  }

  /**
   * Names those that are ahead by more than disorder explains. {@link TimeClusters} names the far
   * ones.
   */
  private void warn(Reading.Usable record, boolean future, long next, long now) {
    long ahead = record.fact().time() - next;
    if (ahead > (future ? Times.MINUTE : LONG_LEAP_MILLIS) && ahead <= TimeClusters.FAR_MILLIS) {
      warnings = warnedHour == Times.hourOf(now) ? warnings + 1 : 1;
      warnedHour = Times.hourOf(now);
      if (warnings <= MOST_WARNINGS_AN_HOUR) {
        LOG.warn(
            "The record at {}:{} is dated {}, well ahead of the next. It does not move the watermark, and stays open until its time comes, or a drain seals the hours up to it.",
            record.position().partition(),
            record.position().offset(),
            Times.format(record.fact().time()));
      }
    }
  }

  private void count(Reading reading, long time, long now) {
    if (time >= newest) {
      newest = time;
      newestAt = now;
    }
    listener.onCounted(reading, time);
  }

  private boolean isStep(long time, long now) {
    return newest != Times.NONE && time - newest <= STEP_MILLIS + Math.max(0, now - newestAt);
  }

  private boolean isLong(long time) {
    long known = Math.max(newest, startWatermark);
    return known != Times.NONE && time - known > LONG_LEAP_MILLIS;
  }

  /** A marker is the producer's own word that time has moved. */
  private static boolean isMarker(Reading reading) {
    return !(reading instanceof Reading.Usable usable) || usable.marker();
  }

  /** Returns the greatest time that has counted, or {@link Times#NONE}. */
  long newest() {
    return newest;
  }
}
