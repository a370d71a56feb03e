package io.paylake.ingest.time;

import io.paylake.common.Times;
import java.util.HashMap;
import java.util.Map;

/** One input's event time, from the latest pulse of each of its readers. It never goes back. */
public final class InputClock {
  private final Map<Integer, Pulse> pulses = new HashMap<>();
  private final RunMode mode;
  private long watermark;
  private long newestTime;
  private boolean holding = true;
  private long movedAt = Times.NONE;
  private long confirmedAt = Times.NONE;

  public InputClock(RunMode mode, long watermark, long newestTime) {
    this.mode = mode;
    this.watermark = watermark;
    this.newestTime = newestTime;
  }

  public void accept(Pulse pulse) {
    pulses.put(pulse.sender().reader(), pulse);
    newestTime = Math.max(newestTime, pulse.newestTime());
  }

  /**
   * Combines the pulses.
   *
   * @param now the wall time of the newest pulse of any input. A reader that was idle but has not
   *     been heard since, as under back-pressure, may have a backlog by now, so it holds.
   */
  public void update(long now) {
    long least = Long.MAX_VALUE;
    long greatest = Times.NONE;
    int missingReaders = 1;
    int partitions = 0;
    int allPartitions = 0;
    confirmedAt = now;
    for (Pulse pulse : pulses.values()) {
      boolean outdated =
          mode == RunMode.LIVE
              && pulse.sender().partitions() > 0
              && pulse.confirmedAt() < now - PartitionClock.EVIDENCE_MILLIS;
      if (pulse.holding() || outdated) {
        least = Math.min(least, pulse.watermark());
      }
      greatest = Math.max(greatest, pulse.watermark());
      movedAt = Math.max(movedAt, pulse.movedAt());
      confirmedAt = Math.min(confirmedAt, pulse.confirmedAt());
      missingReaders = pulse.sender().readers() - pulses.size();
      partitions += pulse.sender().partitions();
      allPartitions = pulse.sender().allPartitions();
    }
    boolean everyoneHeard = missingReaders == 0 && partitions >= allPartitions;
    holding = !everyoneHeard || least != Long.MAX_VALUE;
    if (everyoneHeard) {
      watermark = Math.max(watermark, holding ? least : greatest);
    }
  }

  /** Returns whether records may be waiting: false once all is idle or, if bounded, read. */
  public boolean holding() {
    return holding;
  }

  public long watermark() {
    return watermark;
  }

  public long newestTime() {
    return newestTime;
  }

  public long movedAt() {
    return movedAt;
  }

  public long confirmedAt() {
    return confirmedAt;
  }
}
