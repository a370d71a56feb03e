package io.paylake.ingest.source;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.time.DelayHistogram;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.ReaderWatermark;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds and counts what a reader has decoded, until it is flushed: usable records in a batch for
 * each shard, and the rest for the read report.
 */
final class ReadBuffer {
  private final Input input;
  private final ShardBatch.Builder batches = new ShardBatch.Builder();
  private final DelayHistogram arrivalDelay = new DelayHistogram();
  private final DelayHistogram disorder = new DelayHistogram();
  private final List<Reject> rejects = new ArrayList<>();
  private final List<LateRecord> snapshotRows = new ArrayList<>();
  private long read;
  private long filtered;
  private long arrived;
  private long oldestArrived = Long.MAX_VALUE;
  private long newestArrived = Times.NONE;

  ReadBuffer(Input input) {
    this.input = input;
  }

  void accept(Reading reading, PartitionClock partition) {
    read++;
    if (reading instanceof Reading.Usable usable) {
      long time = usable.fact().time();
      long sourceTime = usable.position().sourceTime();
      batches.add(usable.fact(), usable.position());
      arrived++;
      oldestArrived = Math.min(oldestArrived, time);
      newestArrived = Math.max(newestArrived, time);
      partition.onFact(time);
      disorder.record(partition.onEvent(reading, time, sourceTime));
      if (sourceTime != Times.NONE) {
        arrivalDelay.record(sourceTime - time);
      }
    } else if (reading instanceof Reading.Filtered row) {
      filtered++;
      if (row.markerTime() != Times.NONE) {
        partition.onEvent(reading, row.markerTime(), row.position().sourceTime());
      }
    } else if (reading instanceof Reading.Snapshot row) {
      partition.onFact(row.fact().time());
      snapshotRows.add(
          new LateRecord(row.fact(), LateRecord.Origin.SNAPSHOT, Times.NONE, row.position()));
    } else {
      rejects.add(((Reading.Rejected) reading).reject());
    }
  }

  /** Returns the number of readings since the last flush. */
  long size() {
    return read;
  }

  ReaderWatermark.Arrivals takeArrivals() {
    var arrivals = new ReaderWatermark.Arrivals(arrived, oldestArrived, newestArrived);
    arrived = 0;
    oldestArrived = Long.MAX_VALUE;
    newestArrived = Times.NONE;
    return arrivals;
  }

  DelayHistogram arrivalDelay() {
    return arrivalDelay;
  }

  DelayHistogram disorder() {
    return disorder;
  }

  /** Sends the batches, and a report of everything since the last flush. */
  void flush(List<PartitionProgress> partitions, long gapUntil, Consumer<SourceElement> out) {
    batches.flush(out);
    var counts = new Counts(read, 0, snapshotRows.size(), 0, filtered, rejects.size(), 0);
    var progress =
        new Progress(
            input,
            counts,
            Times.NONE,
            Times.NONE,
            partitions,
            arrivalDelay.takeBuckets(),
            disorder.takeBuckets());
    out.accept(
        new SourceElement.ReadReport(
            progress, List.copyOf(rejects), List.copyOf(snapshotRows), gapUntil));
    read = 0;
    filtered = 0;
    rejects.clear();
    snapshotRows.clear();
  }
}
