package io.paylake.ingest.source;

import io.paylake.common.Counts;
import io.paylake.common.Counts.Fate;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.ingest.Reading;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.time.DelayHistogram;
import io.paylake.ingest.time.PartitionClock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds and counts what a reader has decoded, until it is flushed: usable records in a batch for
 * each shard, and the rest for the read report.
 */
final class ReadBuffer {
  private static final long MOST_REJECTED_BYTES = 1 << 20;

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
  private final TimeClusters times = new TimeClusters();
  private long rejectedBytes;
  private long now;

  ReadBuffer(Input input, Rules rules, Pseudonyms pseudonyms) {
    this.pseudonyms = pseudonyms;
    this.rules = rules;
    this.input = input;
  }

  /** Takes the wall time at which the next readings are taken. */
  void setWallClock(long time) {
    now = time;
  }

  void accept(Reading reading, PartitionClock partition) {
    read++;
    if (reading instanceof Reading.Usable usable && rules.bypassesJoin(usable.fact())) {
      counts.add(Fate.DEFERRED, 1);
      noteTime(usable.fact(), usable.position(), partition);
      setAside.add(
          new LateRecord(usable.fact(), LateRecord.Origin.UPDATE, Times.NONE, usable.position()));
    } else if (reading instanceof Reading.Usable usable) {
      batches.add(pseudonyms.hide(usable.fact()), usable.position());
      follow(usable, partition);
    } else if (reading instanceof Reading.Filtered row) {
      counts.add(Fate.FILTERED, 1);
      if (row.markerTime() != Times.NONE) {
        partition.onEvent(reading, row.markerTime(), row.position().sourceTime(), now);
      }
    } else if (reading instanceof Reading.Snapshot row) {
      counts.add(Fate.LATE, 1);
      noteTime(row.fact(), row.position(), partition);
      setAside.add(
          new LateRecord(row.fact(), LateRecord.Origin.SNAPSHOT, Times.NONE, row.position()));
    } else if (reading instanceof Reading.Rejected rejected) {
      counts.add(Fate.REJECTED, 1);
      rejects.add(rejected.reject());
      rejectedBytes += rejected.reject().bytes();
    } else {
      counts.add(reading instanceof Reading.Deleted ? Fate.DELETE : Fate.SUPERSEDED, 1);
    }
  }

  private void noteTime(Fact fact, SourcePosition position, PartitionClock partition) {
    partition.onFact(fact.time());
    times.add(fact, position);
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
    noteTime(usable.fact(), usable.position(), partition);
    disorder.record(partition.onEvent(usable, time, sourceTime, now));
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

  /** Returns whether it holds so much that it should be flushed now. */
  boolean isFull() {
    return rejectedBytes > MOST_REJECTED_BYTES;
  }

  TimeClusters takeTimes() {
    return times.takeNew();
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
    rejectedBytes = 0;

    rejects.clear();
    setAside.clear();
  }
}
