package io.paylake.ingest.time;

import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Delays in milliseconds, in buckets at most a sixteenth wide. A negative one counts as zero. */
public final class DelayHistogram {
  private static final int SIGNIFICANT_DIGITS = 1;

  private final Histogram fresh = new Histogram(SIGNIFICANT_DIGITS);
  private final Histogram sinceStart = new Histogram(SIGNIFICANT_DIGITS);

  public void record(long delayMillis) {
    fresh.recordValue(Math.max(0, delayMillis));
  }

  /** Returns the counts since the last call, by each bucket's upper bound. */
  public Map<Long, Long> takeBuckets() {
    if (fresh.getTotalCount() == 0) {
      return Map.of();
    }
    Map<Long, Long> buckets = new HashMap<>();
    for (HistogramIterationValue bucket : fresh.recordedValues()) {
      buckets.put(bucket.getValueIteratedTo(), bucket.getCountAtValueIteratedTo());
    }
    synchronized (sinceStart) {
      sinceStart.add(fresh);
    }
    fresh.reset();
    return buckets;
  }

  /** Returns a percentile of everything taken so far. Any thread may call this. */
  public long percentile(double percentile) {
    synchronized (sinceStart) {
      return sinceStart.getValueAtPercentile(percentile);
    }
  }
}
