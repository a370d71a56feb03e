package io.paylake.join.commit;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.Lineage;
import io.paylake.warehouse.stream.StreamCommit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The committer's state in a checkpoint.
 *
 * @param writtenBy the token of the submission that wrote it; null if it is from no checkpoint
 * @param pending commits of checkpoints that were not known to be complete, oldest first
 * @param flags flagged time that is not sealed yet
 */
record Books(
    String warehouseId,
    @Nullable String writtenBy,
    long epoch,
    long sequence,
    @Nullable CommitMark committed,
    List<StreamCommit> pending,
    Account orders,
    Account payments,
    long earliestTime,
    List<FlaggedTime> flags) {

  /** One input's running totals, and its partitions. */
  record Account(Counts totals, List<PartitionHistory> partitions) {}

  static Books opening(FreshStart start) {
    return new Books(
        start.warehouseId(),
        null,
        start.epoch(),
        start.sequence(),
        null,
        List.of(),
        openingAccount(start, Input.ORDERS),
        openingAccount(start, Input.PAYMENTS),
        start.earliestTime(),
        start.flags());
  }

  private static Account openingAccount(FreshStart start, Input input) {
    return new Account(start.carried().getOrDefault(input, Counts.ZERO), List.of());
  }

  Lineage lineage() {
    return new Lineage(warehouseId, writtenBy, committed, pending, Map.of());
  }
}
