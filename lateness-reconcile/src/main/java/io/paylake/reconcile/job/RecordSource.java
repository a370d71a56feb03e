package io.paylake.reconcile.job;

/** Where a record was found. Of equal records, the one from the earliest source here stands. */
enum RecordSource {
  STORED,
  /** A conflict in {@code rejects}. It can only make others repeats. */
  CONFLICT,
  /** Pending, set aside by the stream. */
  LATE,
  /** Pending, from a load or a retry, or deferred as an update. */
  QUEUED,
  /** The identity, time and version of a record from outside the range that is being read. */
  PREDECESSOR;

  boolean isPending() {
    return this == LATE || this == QUEUED;
  }
}
