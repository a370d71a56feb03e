package io.paylake.ingest.source;

import io.paylake.common.Counts;
import io.paylake.common.Counts.Fate;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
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
  private final Rules rules;
  private final Pseudonyms pseudonyms;
  private final ShardBatch.Builder batches = new ShardBatch.Builder();
  private final DelayHistogram arrivalDelay = new DelayHistogram();
  private final DelayHistogram disorder = new DelayHistogram();
  private final List<Reject> rejects = new ArrayList<>();
  private final List<LateRecord> setAside = new ArrayList<>();
  private final Counts.Counter counts = new Counts.Counter();
  private final UnusableSources unusable = new UnusableSources();
  private long read;
  private long arrived;
  private long oldestArrived = Long.MAX_VALUE;
  private long newestArrived = Times.NONE;

  ReadBuffer(Input input, Rules rules, Pseudonyms pseudonyms) {
    this.pseudonyms = pseudonyms;
    this.rules = rules;
    this.input = input;
  }

  void accept(Reading reading, PartitionClock partition) {
    read++;
    if (reading instanceof Reading.Usable usable && rules.bypassesJoin(usable.fact())) {
      counts.add(Fate.DEFERRED, 1);
      partition.onFact(usable.fact().time());
      setAside.add(
          new LateRecord(usable.fact(), LateRecord.Origin.UPDATE, Times.NONE, usable.position()));
    } else if (reading instanceof Reading.Usable usable) {
      batches.add(pseudonyms.hide(usable.fact()), usable.position());
      follow(usable, partition);
    } else if (reading instanceof Reading.Filtered row) {
      counts.add(Fate.FILTERED, 1);
      if (row.markerTime() != Times.NONE) {
        partition.onEvent(reading, row.markerTime(), row.position().sourceTime());
      }
    } else if (reading instanceof Reading.Snapshot row) {
      counts.add(Fate.LATE, 1);
      partition.onFact(row.fact().time());
      setAside.add(
          new LateRecord(row.fact(), LateRecord.Origin.SNAPSHOT, Times.NONE, row.position()));
    } else if (reading instanceof Reading.Rejected rejected) {
      counts.add(Fate.REJECTED, 1);
      rejects.add(rejected.reject());
    } else {
      counts.add(reading instanceof Reading.Deleted ? Fate.DELETE : Fate.SUPERSEDED, 1);
    }
  }

  /** Moves event time. An update of an older row is no sign of delay, disorder or new business. */
  private void follow(Reading.Usable usable, PartitionClock partition) {
    long time = usable.fact().time();
    long sourceTime = usable.position().sourceTime();
    if (rules.updatesOlderRow(usable.fact())
        && time <= partition.newestEventTime()
        && !usable.marker()) {
      return;
    }
    arrived++;
    oldestArrived = Math.min(oldestArrived, time);
    newestArrived = Math.max(newestArrived, time);
    partition.onFact(time);
    disorder.record(partition.onEvent(usable, time, sourceTime));
    if (sourceTime != Times.NONE) {
      arrivalDelay.record(sourceTime - time);
    }
  }

  UnusableSources unusable() {
    return unusable;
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

    var progress =
        new Progress(
            input,
            counts.take(read),
            Times.NONE,
            Times.NONE,
            partitions,
            unusable.take(),
            arrivalDelay.takeBuckets(),
            disorder.takeBuckets());
    out.accept(
        new SourceElement.ReadReport(
            progress, List.copyOf(rejects), List.copyOf(setAside), gapUntil));
    read = 0;

    rejects.clear();
    setAside.clear();
  }
}
