package io.paylake.ingest.evidence;

import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;

/** The usual time between records, which one long pause changes little. */
final class Pace {
  /** Under 2% of a steady flow's gaps are longer than this many mean ones. */
  private static final int NOTABLE_GAPS = 4;

  private static final int MEMORY = 16;

  private double meanGap;

  /** Takes records that reach some time past the newest before them. */
  void add(long records, long millis) {
    double gap =
        Math.min(
            (double) millis / (double) Math.max(1, records), NOTABLE_GAPS * meanGap + Times.SECOND);
    meanGap += (gap - meanGap) / MEMORY;
  }

  /** Returns whether a pause is long enough to be worth judging. */
  boolean isNotable(long millis) {
    return (double) millis > NOTABLE_GAPS * meanGap;
  }

  void write(ByteWriter out) {
    out.writeDouble(meanGap);
  }

  void read(ByteReader in) {
    meanGap = in.readDouble();
  }
}
