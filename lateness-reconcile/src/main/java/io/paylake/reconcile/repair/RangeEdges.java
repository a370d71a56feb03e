package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.reconcile.job.IdentityFingerprint;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;

/**
 * Follows the records that a new mapping moves across an end of the range. Two records of one
 * identity within the horizon are the same record, so if the stored or the new one lies inside,
 * both are replaced. Several threads may use it.
 */
final class RangeEdges {
  private final HourRange range;
  private final long margin;

  /** For each end, by the hash of an identity, how far inside its nearest record lies. */
  private final Long2LongOpenHashMap afterStart = new Long2LongOpenHashMap();

  private final Long2LongOpenHashMap beforeEnd = new Long2LongOpenHashMap();

  /** Takes how far a record may have moved, which is zero if none can have. */
  RangeEdges(HourRange range, long margin) {
    this.range = range;
    this.margin = margin;
  }

  /** Returns the time in which a record may belong to the range. */
  HourRange reach() {
    return range.widened(margin);
  }

  void addInside(Fact fact) {
    if (range.from() > fact.time() - margin) {
      add(afterStart, fact, fact.time() - range.from());
    }
    if (range.to() <= fact.time() + margin) {
      add(beforeEnd, fact, range.to() - fact.time());
    }
  }

  private synchronized void add(Long2LongOpenHashMap edge, Fact fact, long depth) {
    edge.mergeLong(IdentityFingerprint.hash(fact), depth, Math::min);
  }

  /**
   * Returns whether a record lies inside, or is the same as one that does. All of those must have
   * been added.
   */
  boolean takes(Fact fact) {
    if (range.contains(fact.time())) {
      return true;
    }
    boolean early = fact.time() < range.from();
    long distance = early ? range.from() - fact.time() : fact.time() - range.to();
    return distance
            + (early ? afterStart : beforeEnd)
                .getOrDefault(IdentityFingerprint.hash(fact), margin + 1)
        <= margin;
  }
}
