package io.paylake.ingest.delivery;

import io.paylake.common.LateRecord;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.ingest.time.Pulse;
import java.util.List;

/** An element of a source's stream. */
public sealed interface Delivery permits Delivery.ForShard, Delivery.Receipt {

  /** What goes to the join. */
  sealed interface ForShard extends Delivery permits Batch, Beat {
    int shard();
  }

  /** A pulse. Each shard gets one, which is how a keyed stream reaches every subtask. */
  record Beat(int shard, Pulse pulse) implements ForShard {}

  /**
   * Accounts for everything read since the receipt before, and carries what bypasses the join.
   *
   * @param progress counts the rows read, and those filtered, rejected or left for reconcile
   * @param gapUntil after an accepted retention gap, an event time past the records that were lost
   */
  record Receipt(
      Progress progress, List<Reject> rejects, List<LateRecord> snapshotRows, long gapUntil)
      implements Delivery {}
}
