package io.paylake.ingest.evidence;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.util.Arrays;
import java.util.stream.LongStream;

/** How long the shop's customers have lately taken to pay. */
final class PayDelays {
  /** Past this many payments, the older ones count half. */
  private static final long MEMORY = 20_000;

  private final long width;

  /** Payments by their delay. The last bin holds those after the window. */
  private final long[] bins;

  /** For each bin, the share of payments in the bins before it. */
  private final double[] shareBefore;

  private long total;
  private boolean changed = true;

  PayDelays(long windowMillis, long width) {
    this.width = width;
    this.bins = new long[(int) (windowMillis / width) + 2];
    this.shareBefore = new double[bins.length];
    // Until the first payment, customers are taken to need a quarter of the window.
    add(windowMillis / 4);
  }

  void add(long delayMillis) {
    bins[binOf(delayMillis)]++;
    changed = true;
    if (++total > MEMORY) {
      Arrays.setAll(bins, bin -> bins[bin] / 2);
      total = LongStream.of(bins).sum();
    }
  }

  /** Returns the share of payments that come in less than a delay, and within the window. */
  double shareWithin(long delayMillis) {
    if (changed) {
      changed = false;
      for (int bin = 1; bin < bins.length; bin++) {
        shareBefore[bin] = shareBefore[bin - 1] + (double) bins[bin - 1] / total;
      }
    }
    return shareBefore[binOf(delayMillis)];
  }

  /**
   * Returns how many milliseconds' worth of payments, of those between two delays after an instant,
   * are for orders placed before it.
   */
  double millisOwedAfter(long fromMillis, long toMillis) {
    double inWindow = shareWithin(Long.MAX_VALUE);
    double millis = 0;
    for (long delay = Math.max(0, fromMillis);
        delay < Math.min(toMillis, bins.length * width);
        delay += width) {
      millis += (inWindow - shareWithin(delay + width)) * width;
    }
    return millis;
  }

  private int binOf(long delayMillis) {
    return (int) Math.max(0, Math.min(bins.length - 1, delayMillis / width));
  }

  void write(ByteWriter out) {
    LongStream.of(bins).forEach(out::writeUnsigned);
  }

  void read(ByteReader in) {
    Arrays.setAll(bins, bin -> in.readUnsigned());
    total = LongStream.of(bins).sum();
    changed = true;
  }
}
