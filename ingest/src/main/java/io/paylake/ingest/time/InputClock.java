package io.paylake.ingest.time;

import io.paylake.common.Times;
import io.paylake.ingest.evidence.PartitionReport;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One input's event time, from the latest watermark of each of its readers. It never goes back. */
final class InputClock {
  private final Map<List<Integer>, ReaderWatermark> latestByReader = new HashMap<>();
  private final RunMode mode;
  private long watermark;
  private boolean everyoneHeard;
  private boolean holding = true;
  private long movedAt = Times.NONE;
  private long confirmedAt = Times.NONE;

  InputClock(RunMode mode, long watermark) {
    this.mode = mode;
    this.watermark = watermark;
  }

  void accept(ReaderWatermark readerWatermark) {
    ReaderWatermark.Sender sender = readerWatermark.sender();
    latestByReader.put(List.of(sender.block(), sender.reader()), readerWatermark);
  }

  /**
   * Combines the readers' watermarks.
   *
   * @param now the wall time of the newest reader watermark of any input. A reader that was idle
   *     but has not been heard since, as under back-pressure, may have a backlog by now, so it
   *     holds.
   */
  void update(long now) {
    long least = Long.MAX_VALUE;
    long greatest = Times.NONE;

    confirmedAt = now;
    for (ReaderWatermark readerWatermark : latestByReader.values()) {
      boolean outdated =
          mode == RunMode.LIVE
              && readerWatermark.sender().partitions() > 0
              && readerWatermark.confirmedAt() < now - PartitionClock.EVIDENCE_MILLIS;
      if (readerWatermark.holding() || outdated) {
        least = Math.min(least, readerWatermark.watermark());
      }
      greatest = Math.max(greatest, readerWatermark.watermark());
      movedAt = Math.max(movedAt, readerWatermark.movedAt());
      confirmedAt = Math.min(confirmedAt, readerWatermark.confirmedAt());
    }
    everyoneHeard = everyoneHeard || isEveryoneHeard();
    holding = !everyoneHeard || least != Long.MAX_VALUE;
    if (everyoneHeard) {
      watermark = Math.max(watermark, holding ? least : greatest);
    }
  }

  /** Returns whether every reader of every block has spoken, and every partition has its reader. */
  private boolean isEveryoneHeard() {
    Collection<List<ReaderWatermark.Sender>> blocks =
        latestByReader.values().stream()
            .map(ReaderWatermark::sender)
            .collect(Collectors.groupingBy(ReaderWatermark.Sender::block))
            .values();
    for (List<ReaderWatermark.Sender> heard : blocks) {
      ReaderWatermark.Sender any = heard.get(0);
      if (blocks.size() < any.blocks()
          || heard.size() < any.readers()
          || heard.stream().mapToInt(ReaderWatermark.Sender::partitions).sum()
              < any.allPartitions()) {
        return false;
      }
    }
    return !blocks.isEmpty();
  }

  /** Returns whether records may be waiting: false once all is idle or, if bounded, read. */
  boolean holding() {
    return holding;
  }

  long watermark() {
    return watermark;
  }

  /** Returns whether every partition that existed at the start has been reported. */
  boolean everyoneHeard() {
    return everyoneHeard;
  }

  Set<String> partitions() {
    return latestByReader.values().stream()
        .flatMap(reader -> reader.partitions().stream())
        .map(PartitionReport::name)
        .collect(Collectors.toSet());
  }

  long movedAt() {
    return movedAt;
  }

  long confirmedAt() {
    return confirmedAt;
  }
}
