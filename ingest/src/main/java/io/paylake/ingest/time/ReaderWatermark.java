package io.paylake.ingest.time;

import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.evidence.PartitionReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One reader's watermark, with the evidence behind it. It travels behind the records that it speaks
 * of. Flink's own watermark cannot say until when a silence was confirmed, and lets a reader that
 * returns from idleness be overtaken.
 *
 * @param holding whether some partition may still hold records, so that time must wait for it
 * @param watermark the least among the holding partitions; with none, the greatest of all
 * @param times of the orders or payments read since the watermark before
 * @param movedAt the wall time of the last usable record, or of the start
 * @param confirmedAt the wall time up to which every partition is known to hold nothing more
 */
public record ReaderWatermark(
    Sender sender,
    boolean holding,
    long watermark,
    TimeClusters times,
    List<PartitionReport> partitions,
    long movedAt,
    long confirmedAt,
    long sentAt) {

  /**
   * A reader's place among its input's blocks, and among that block's readers.
   *
   * @param partitions how many it reads of the partitions that existed when the job was started
   * @param allPartitions how many existed; event time waits until each has found its reader
   */
  public record Sender(
      Input input,
      int block,
      int blocks,
      int reader,
      int readers,
      int partitions,
      int allPartitions) {}

  /** Sums up a reader's partitions, and takes their reports. */
  public static ReaderWatermark of(
      Sender sender, Collection<PartitionClock> partitions, TimeClusters times, long now) {
    List<PartitionReport> reports = new ArrayList<>();
    boolean holding = false;
    long movedAt = Times.NONE;
    long confirmedAt = now;
    for (PartitionClock partition : partitions) {
      reports.add(partition.report(now));
      holding |= !partition.isSilent(now);
      if (partition.state(now) != State.FINISHED) {
        confirmedAt = Math.min(confirmedAt, partition.confirmedAt());
      }
      movedAt = Math.max(movedAt, partition.movedAt());
    }
    return new ReaderWatermark(
        sender, holding, watermarkOf(partitions, now), times, reports, movedAt, confirmedAt, now);
  }

  /**
   * Returns the least watermark among the partitions that hold time or, with none, the greatest of
   * all.
   */
  public static long watermarkOf(Collection<PartitionClock> partitions, long now) {
    long least = Long.MAX_VALUE;
    long greatest = Times.NONE;
    for (PartitionClock partition : partitions) {
      least = partition.isSilent(now) ? least : Math.min(least, partition.watermark());
      greatest = Math.max(greatest, partition.watermark());
    }
    return least == Long.MAX_VALUE ? greatest : least;
  }
}
