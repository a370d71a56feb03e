package io.paylake.ingest.evidence;

/** Some records of one partition, taken to be spread evenly from the oldest time to the newest. */
public record Span(long count, long oldest, long newest) {
  /** Returns how many of them lie after one time, up to another. */
  double within(long after, long until) {
    long overlap = Math.min(newest, until) - Math.max(oldest - 1, after);
    return overlap <= 0 ? 0 : (double) count * overlap / (newest - oldest + 1);
  }
}
