package io.paylake.feed.alert;

import io.paylake.common.Times;

/**
 * A share of the order ids, which halves when too many records are held and grows again later. The
 * id's hash alone decides, so the sample is fair in whatever order the records are read.
 */
final class AdaptiveSample {
  private int mask;
  private long newest = Times.NONE;

  /** Up to this time, records may have been skipped under the earlier mask. */
  private long earlierUntil = Times.NONE;

  private int earlierMask;

  /** Returns a key that starts with an order id's hash. */
  static long key(int idHash, int rest) {
    return (long) idHash << Integer.SIZE | Integer.toUnsignedLong(rest);
  }

  /** Returns whether to keep a record that has just arrived. */
  boolean admits(int idHash, long time) {
    newest = Math.max(newest, time);
    return (idHash & mask) == 0;
  }

  boolean holds(long key) {
    return ((int) (key >>> Integer.SIZE) & mask) == 0;
  }

  /** Returns whether no record of a key was skipped around a time. */
  boolean isComplete(long key, long time) {
    return ((int) (key >>> Integer.SIZE) & (time <= earlierUntil ? earlierMask : mask)) == 0;
  }

  /** Halves the share. The caller then drops the keys that it no longer {@link #holds}. */
  void halve() {
    mask = mask << 1 | 1;
    earlierMask |= mask;
  }

  /**
   * Doubles the share, unless the last doubling has yet to take effect.
   *
   * @param countedUntil the time before which {@link #isComplete} is no longer asked
   * @param reachMillis how much later than a skipped record one may be that depends on it
   */
  void grow(long countedUntil, long reachMillis) {
    if (mask != 0 && countedUntil > earlierUntil) {
      earlierMask = mask;
      earlierUntil = newest + reachMillis;
      mask >>>= 1;
    }
  }
}
