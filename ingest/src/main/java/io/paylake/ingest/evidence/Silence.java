package io.paylake.ingest.evidence;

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

  final long from;
  final Usual usual;
  long until = ONGOING;

  /** Whether it has been taken for an outage, for any part of its time. */
  boolean doubted;

  /** Whether it began while traffic flowed, so that it is an outage until the partition is back. */
  boolean cutOff;

  /** What the shop brought in the sealed part of it. */
  Observed sealed = Observed.NOTHING;

  /** By hour, the records that are estimated to be missing. */
  final NavigableMap<Long, Double> missing = new TreeMap<>();

  /** The records of its time that came afterwards. */
  private double backlog;

  /** Those of them that came too late for the join, and the end of their times. */
  private double late;

  private long lateUntil;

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
   * Returns the records that the tables lack, and their times. A backlog near the expected size is
   * taken to be all.
   */
  List<Span> lack(long watermark) {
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

  /**
   * Returns the records of an hour that the producer has yet to send, as far as there is an
   * estimate.
   */
  double unsentIn(long hour) {
    return hasBacklog() || usual.equals(Usual.UNKNOWN) ? 0 : missing.getOrDefault(hour, 0.0);
  }

  private boolean hasBacklog() {
    double total = 0;
    for (double records : missing.values()) {
      total += records;
    }
    return total <= 2 * backlog;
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
    return silence;
  }
}
