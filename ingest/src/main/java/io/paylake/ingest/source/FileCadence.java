package io.paylake.ingest.source;

import io.paylake.common.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Learns from the times at which files were written when the next is overdue. */
final class FileCadence {
  private static final int MOST_TIMES = 1_000;
  private static final int GAPS_COMPARED = 9;
  private static final int LEAST_GAPS = 2;
  private static final long LONGEST_GAP_MILLIS = 2 * Times.DAY;

  private final NavigableSet<Long> writtenAt = new TreeSet<>();
  private final long idleAfterMillis;

  FileCadence(long idleAfterMillis) {
    this.idleAfterMillis = idleAfterMillis;
  }

  void add(long modified) {
    writtenAt.add(modified);
    if (writtenAt.size() > MOST_TIMES) {
      writtenAt.pollFirst();
    }
  }

  /**
   * Returns the time of the newest file plus one and a half usual gaps, or {@link Times#NONE} if
   * there is no usual gap. Files within {@code idle-after} of each other are one delivery.
   */
  long nextDueBy() {
    List<Long> gaps = new ArrayList<>();
    for (long time : writtenAt.descendingSet()) {
      Long earlier = writtenAt.lower(time);
      if (earlier != null && time - earlier > idleAfterMillis && gaps.size() < GAPS_COMPARED) {
        gaps.add(time - earlier);
      }
    }
    gaps.sort(null);
    if (gaps.size() < LEAST_GAPS || isSteady()) {
      return Times.NONE;
    }
    long usual = gaps.get((gaps.size() - 1) / 2);
    return usual > LONGEST_GAP_MILLIS ? Times.NONE : writtenAt.last() + usual * 3 / 2;
  }

  /** Files that come all day long have gaps too, but those are the nights. */
  private boolean isSteady() {
    long first = writtenAt.last();
    for (long time : writtenAt.descendingSet()) {
      first = first - time <= idleAfterMillis ? time : first;
    }
    return writtenAt.last() - first > 10 * idleAfterMillis;
  }
}
