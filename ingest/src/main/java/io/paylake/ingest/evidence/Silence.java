package io.paylake.ingest.evidence;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Event time that went on without one partition, from its last record until it came back. */
final class Silence {
  private static final long ONGOING = Long.MAX_VALUE;

  /** Fewer late records than this are stragglers, unless there is other evidence of an outage. */
  private static final double LEAST_BACKLOG = 20;

  /** How long after its end a burst of records may make up for it. */
  private static final long CATCH_UP_MILLIS = 2 * Times.MINUTE;

  /** The usual flow may rise this far by itself. */
  private static final double FLOW_MARGIN = 1.5;

  final long from;
  final Usual usual;
  long until = ONGOING;

  /** Whether it has been taken for an outage, for any part of its time. */
  boolean doubted;

  /** Whether it began while traffic flowed, so that it is an outage until the partition is back. */
  boolean cutOff;

  /** Until then it may be the wait for a batch, as is the partition's habit. */
  long excusedUntil = Times.NONE;

  /** What the shop brought in the sealed part of it. */
  Observed sealed = Observed.NOTHING;

  /** By hour, the records that are estimated to be missing. */
  final NavigableMap<Long, Double> missing = new TreeMap<>();

  /** The records of its time that came afterwards. */
  private double backlog;

  /** Those of them that came too late for the join, and the end of their times. */
  private double late;

  private long lateUntil;

  /** The records just after its end, and how far at most they were above the usual flow. */
  private double afterwards;

  private double burst;

  Silence(long from, Usual usual) {
    this.from = from;
    this.usual = usual;
    this.lateUntil = from + 1;
  }

  boolean isOngoing() {
    return until == ONGOING;
  }

  /** Takes records that came after its end, of which a share was too late. */
  void addBacklog(Span span, double lateShare) {
    double records = span.within(from, until);
    backlog += records;
    late += records * lateShare;
    if (records * lateShare > 0) {
      lateUntil = Math.max(lateUntil, Math.min(until, span.newest()));
    }
  }

  /**
   * Takes records from after its end. A producer that stamps its records as it books them makes up
   * for a pause by a burst.
   *
   * @return whether the burst has just made up for it
   */
  boolean addCatchUp(Span span, Input input) {
    long end = until + Math.min(CATCH_UP_MILLIS, until - from);
    if (span.oldest() >= end || hasBacklog()) {
      return false;
    }
    afterwards += span.within(until - 1, end);
    double perMilli = Math.max(usual.perMilli(input), allMissing() / (double) (until - from));
    burst =
        Math.max(
            burst,
            afterwards
                - FLOW_MARGIN
                    * perMilli
                    * (double) Math.max(0, Math.min(end, span.newest()) - until));
    return hasBacklog();
  }

  /** Returns whether the burst that would confirm the habit may still come. */
  boolean awaitsBatch(long watermark) {
    return watermark < excusedUntil && !hasBacklog();
  }

  /**
   * Returns the records that the tables lack, and their times. A backlog near the expected size is
   * taken to be all.
   */
  List<Span> lack(long watermark) {
    if (Math.min(until, watermark) < excusedUntil && !hasBacklog()) {
      return List.of();
    }
    if (hasBacklog()) {
      return late >= (doubted ? 1 : LEAST_BACKLOG)
          ? List.of(new Span(Math.round(late), from, lateUntil))
          : List.of();
    }
    List<Span> lack = new ArrayList<>();
    missing.forEach(
        (hour, records) -> {
          long start = Math.max(hour, from);
          lack.add(
              new Span(
                  Math.round(records),
                  start,
                  Math.max(start, Math.min(hour + Times.HOUR - 1, Math.min(until, watermark)))));
        });
    return lack;
  }

  /** Returns the records of an hour that the producer has yet to send. */
  double unsentIn(long hour) {
    return hasBacklog() ? 0 : missing.getOrDefault(hour, 0.0);
  }

  private boolean hasBacklog() {
    return allMissing() <= 2 * (backlog + burst);
  }

  private double allMissing() {
    double total = 0;
    for (double records : missing.values()) {
      total += records;
    }
    return total;
  }

  void write(ByteWriter out) {
    out.writeSigned(from);
    usual.write(out);
    out.writeSigned(until);
    out.writeBoolean(doubted);
    out.writeBoolean(cutOff);
    sealed.write(out);
    out.writeAll(
        missing.entrySet(),
        (hour, to) -> {
          to.writeSigned(hour.getKey());
          to.writeDouble(hour.getValue());
        });
    out.writeDouble(backlog);
    out.writeDouble(late);
    out.writeSigned(lateUntil);
    out.writeOptional(excusedUntil);
    out.writeDouble(afterwards);
    out.writeDouble(burst);
  }

  static Silence read(ByteReader in) {
    var silence = new Silence(in.readSigned(), Usual.read(in));
    silence.until = in.readSigned();
    silence.doubted = in.readBoolean();
    silence.cutOff = in.readBoolean();
    silence.sealed = Observed.read(in);
    for (int left = in.readSize(); left > 0; left--) {
      silence.missing.put(in.readSigned(), in.readDouble());
    }
    silence.backlog = in.readDouble();
    silence.late = in.readDouble();
    silence.lateUntil = in.readSigned();
    silence.excusedUntil = in.readOptional();
    silence.afterwards = in.readDouble();
    silence.burst = in.readDouble();
    return silence;
  }
}
