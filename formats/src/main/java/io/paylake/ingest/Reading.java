package io.paylake.ingest;

import io.paylake.common.Fact;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import org.jspecify.annotations.Nullable;

/** What one row of an input turned out to be. */
public sealed interface Reading {

  /** Returns the order or payment, if the row is one. */
  default @Nullable Fact fact() {
    return null;
  }

  /**
   * An order or payment for the join.
   *
   * @param marker whether the row matches the watermark's {@code marker} condition
   */
  record Usable(Fact fact, SourcePosition position, boolean marker) implements Reading {}

  /** A CDC snapshot row. It is left for reconcile and moves no watermark. */
  record Snapshot(Fact fact, SourcePosition position) implements Reading {}

  /**
   * A row that is neither a fact nor a fault: left out by {@code where}, a tombstone, a heartbeat.
   *
   * @param markerTime the row's time if it is a marker, otherwise {@link Times#NONE}
   */
  record Filtered(SourcePosition position, long markerTime) implements Reading {}

  /** A change log's delete. It is counted, and changes nothing. */
  record Deleted() implements Reading {}

  /**
   * An update that moved the time of a row which had counted before. The earlier version stands.
   */
  record Superseded() implements Reading {}

  /** A row that cannot be used. It moves no watermark. */
  record Rejected(Reject reject) implements Reading {}
}
