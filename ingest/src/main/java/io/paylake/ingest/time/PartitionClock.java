package io.paylake.ingest.time;

import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.ingest.evidence.PartitionReport;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.jspecify.annotations.Nullable;

/**
 * One partition's event time, and whether it may be ignored.
 *
 * <p>A partition is idle only on evidence: the reader has reached an end that the source reported
 * recently, and at least {@code idle-after} later than the last usable record. A backlog,
 * back-pressure and a silent broker all withhold that evidence, so they hold the watermark.
 */
public final class PartitionClock {
  /** How long a source's word that nothing is left stays good. */
  public static final long EVIDENCE_MILLIS = 5_000;

  /** How long a partition must have had nothing more to read before its last leap counts. */
  private static final long SETTLE_MILLIS = 2_000;

  private static final long MOST_UNREPORTED_MILLIS = 15_000;

  private final String name;
  private final WatermarkGenerator<Reading> generator;
  private final long idleAfterMillis;
  private final long maxFutureMillis;
  private final Output output = new Output();

  private final Arrivals arrivals = new Arrivals();
  private final LeapFilter leaps;
  private long start = -1;
  private long position = -1;
  private long finishAt = Long.MAX_VALUE;
  private long newestTime = Times.NONE;
  private long reportedUntil = Times.NONE;
  private long wallClock;
  private long expectedUntil = Times.NONE;
  private long watermark = Times.NONE;
  private boolean moved;
  private long movedAt;
  private long answeredAt;
  private long confirmedAt = Times.NONE;
  private boolean backlog;
  private boolean ahead;
  private @Nullable String topicId;

  public PartitionClock(
      String name,
      WatermarkGenerator<Reading> generator,
      long idleAfterMillis,
      long maxFutureMillis,
      long startWatermark,
      long now) {
    this.name = name;
    this.leaps = new LeapFilter(startWatermark, this::onCounted);
    this.wallClock = now;
    this.generator = generator;
    this.idleAfterMillis = idleAfterMillis;
    this.maxFutureMillis = maxFutureMillis;
    this.movedAt = now;
    this.answeredAt = now;
  }

  /**
   * Takes a usable record or a marker. It counts for no later than its source time or the wall
   * clock.
   *
   * @return how far the record is behind the newest one before it
   */
  public long onEvent(Reading reading, long time, long sourceTime, long now) {
    wallClock = now;
    leaps.accept(reading, time, sourceTime == Times.NONE ? now : Math.min(now, sourceTime), now);
    moved = true;
    return Math.max(time, leaps.newest()) - time;
  }

  private void onCounted(Reading reading, long time) {
    arrivals.add(time, reading instanceof Reading.Usable ? 1 : 0);
    generator.onEvent(reading, time, output);
  }

  /** Takes the time of any order or payment, whether or not it may move the watermark. */
  public void onFact(long time) {
    newestTime = Math.max(newestTime, time);
  }

  /** Takes the next offset to read. The first call tells where reading began. */
  public void readUpTo(long offset) {
    if (start < 0) {
      start = offset;
    }
    position = offset;
  }

  /** Sets the offset at which a bounded run stops. */
  public void finishAt(long offset) {
    finishAt = offset;
  }

  /** Takes the source's answer: when asked at {@code askedAt}, the partition ended at an offset. */
  public void onEnd(long offset, long askedAt) {
    onAnswer(askedAt);
    backlog = position < offset;
    if (!backlog) {
      confirmedAt = askedAt;
      // At once, lest the partition be reported idle without its last record's time.
      if (!moved
          && askedAt >= movedAt + Math.min(SETTLE_MILLIS, idleAfterMillis)
          && leaps.settle(askedAt)) {
        generator.onPeriodicEmit(output);
      }
    }
  }

  /** Takes the wall time by which the next file is due. The partition is not idle before it. */
  public void expectBy(long time) {
    expectedUntil = time;
  }

  /** Takes the source's notice that more is waiting, which ends idleness at once. */
  public void onBacklog() {
    backlog = true;
  }

  /** Takes a sign that the source can be reached. */
  public void onAnswer(long askedAt) {
    answeredAt = Math.max(answeredAt, askedAt);
  }

  /** Brings the watermark up to date. Called at each emit interval. */
  public void tick(long now) {
    wallClock = now;
    if (moved) {
      moved = false;
      movedAt = now;
    }
    if (position >= finishAt) {
      leaps.settle(now);
    }
    generator.onPeriodicEmit(output);
  }

  /** Describes it to the join, with the records since the last call. */
  PartitionReport report(long now) {
    reportedUntil = leaps.newest();
    return PartitionReport.of(name, isSilent(now), watermark, idleAfterMillis, arrivals.take());
  }

  /**
   * Returns whether its time has moved so far that it must be reported with the records themselves.
   * A checkpoint between the two would otherwise leave a gap in the counts, which a restore would
   * take for a silence.
   */
  public boolean isReportDue() {
    return leaps.newest() > reportedUntil + Math.min(MOST_UNREPORTED_MILLIS, idleAfterMillis / 2);
  }

  /** Returns whether event time goes on without it. */
  boolean isSilent(long now) {
    State state = state(now);
    return state == State.IDLE || state == State.FINISHED;
  }

  public State state(long now) {
    if (position >= finishAt) {
      return State.FINISHED;
    }
    if (now - answeredAt > EVIDENCE_MILLIS) {
      return State.UNREACHABLE;
    }
    boolean unbounded = finishAt == Long.MAX_VALUE;
    if (unbounded
        && !moved
        && !backlog
        && confirmedAt >= movedAt + idleAfterMillis
        && now - confirmedAt <= EVIDENCE_MILLIS) {
      return confirmedAt < expectedUntil ? State.WAITING : State.IDLE;
    }
    return ahead ? State.AHEAD : State.ACTIVE;
  }

  public PartitionProgress progress(long now) {
    return new PartitionProgress(name, position, start, newestTime, watermark, state(now), topicId);
  }

  public void setTopicId(@Nullable String id) {
    topicId = id;
  }

  public void setAhead(boolean isAhead) {
    ahead = isAhead;
  }

  public String name() {
    return name;
  }

  public long position() {
    return position;
  }

  public long watermark() {
    return watermark;
  }

  /** Returns the greatest time that has been shown to the watermark's generator. */
  public long newestEventTime() {
    return leaps.newest();
  }

  long movedAt() {
    return movedAt;
  }

  long confirmedAt() {
    return confirmedAt;
  }

  /**
   * Keeps any generator, a user's too, from going back, or past the wall clock, or far past the
   * records.
   */
  private final class Output implements WatermarkOutput {
    @Override
    public void emitWatermark(Watermark emitted) {
      if (leaps.newest() != Times.NONE && emitted.getTimestamp() > 0) {
        long limit = Math.min(leaps.newest() + maxFutureMillis, wallClock);
        watermark = Math.max(watermark, Math.min(emitted.getTimestamp(), limit));
      }
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
