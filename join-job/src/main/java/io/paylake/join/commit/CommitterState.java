package io.paylake.join.commit;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.PerInput;
import io.paylake.warehouse.stream.CommitLineage;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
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
record CommitterState(
    String warehouseId,
    @Nullable String writtenBy,
    long epoch,
    long sequence,
    @Nullable CommitMark committed,
    List<StreamCommit> pending,
    PerInput<InputState> inputs,
    long earliestTime,
    List<FlaggedTime> flags) {

  /** One input's running totals, its partitions, and its sources with no usable row. */
  record InputState(Counts totals, List<PartitionHistory> partitions, Map<String, Long> unusable) {}

  static CommitterState withoutCheckpoint(FreshStart start) {
    return new CommitterState(
        start.warehouseId(),
        null,
        start.epoch(),
        start.sequence(),
        null,
        List.of(),
        PerInput.of(
            input ->
                new InputState(
                    start.carried().getOrDefault(input, Counts.ZERO), List.of(), Map.of())),
        start.earliestTime(),
        start.flagsSoFar());
  }

  CommitLineage lineage() {
    return new CommitLineage(warehouseId, writtenBy, committed, pending, Map.of());
  }
}
