package io.paylake.ingest.time;

import io.paylake.common.Input;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.io.Serializable;
import java.util.Collection;

/**
 * One reader's watermark, with the evidence behind it. It travels behind the records that it speaks
 * of. Flink's own watermark cannot say until when a silence was confirmed, and lets a reader that
 * returns from idleness be overtaken.
 *
 * @param holding whether some partition may still hold records, so that time must wait for it
 * @param watermark the least among the holding partitions; with none, the greatest of all
 * @param newestTime the greatest event time read
 * @param movedAt the wall time of the last usable record, or of the start
 * @param confirmedAt the wall time up to which every partition is known to hold nothing more
 */
public record ReaderWatermark(
    Sender sender,
    boolean holding,
    long watermark,
    long newestTime,
    Arrivals arrivals,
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

  /** The orders or payments read since the watermark before, and the event times that they span. */
  public record Arrivals(long count, long oldestTime, long newestTime) implements Serializable {
    public static final Arrivals NONE = new Arrivals(0, Long.MAX_VALUE, Times.NONE);

    public Arrivals plus(Arrivals other) {
      return new Arrivals(
          count + other.count,
          Math.min(oldestTime, other.oldestTime),
          Math.max(newestTime, other.newestTime));
    }

    public void write(ByteWriter out) {
      out.writeUnsigned(count);
      out.writeOptional(oldestTime);
      out.writeOptional(newestTime);
    }

    public static Arrivals read(ByteReader in) {
      return new Arrivals(in.readUnsigned(), in.readOptional(), in.readOptional());
    }
  }

  /** Sums up a reader's partitions. */
  public static ReaderWatermark of(
      Sender sender, Collection<PartitionClock> partitions, Arrivals arrivals, long now) {
    long least = Long.MAX_VALUE;
    long greatest = Times.NONE;
    long newestTime = Times.NONE;
    long movedAt = Times.NONE;
    long confirmedAt = now;
    for (PartitionClock partition : partitions) {
      State state = partition.state(now);
      if (state != State.IDLE && state != State.FINISHED) {
        least = Math.min(least, partition.watermark());
      }
      if (state != State.FINISHED) {
        confirmedAt = Math.min(confirmedAt, partition.confirmedAt());
      }
      greatest = Math.max(greatest, partition.watermark());
      newestTime = Math.max(newestTime, partition.newestTime());
      movedAt = Math.max(movedAt, partition.movedAt());
    }
    boolean holding = least != Long.MAX_VALUE;
    long watermark = holding ? least : greatest;
    return new ReaderWatermark(
        sender, holding, watermark, newestTime, arrivals, movedAt, confirmedAt, now);
  }
}
