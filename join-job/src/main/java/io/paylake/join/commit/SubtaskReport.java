package io.paylake.join.commit;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.PerInput;
import io.paylake.common.Progress;
import io.paylake.warehouse.stream.OpenFigures;
import io.paylake.warehouse.stream.StagedFiles;
import java.util.List;

/**
 * What a step tells the committer. Each subtask reports just before each checkpoint barrier, so the
 * committer's snapshot covers exactly the checkpoint's rows.
 */
public sealed interface SubtaskReport {

  /** Finished data files. */
  record Staged(StagedFiles files) implements SubtaskReport {}

  /** A part of what is open at this checkpoint. No checkpoint keeps it. */
  record Provisional(OpenFigures figures) implements SubtaskReport {}

  /**
   * What one reader read since its last report.
   *
   * @param gapUntil an event time past the records lost in an accepted gap, if there was one
   */
  record Read(Progress progress, long gapUntil) implements SubtaskReport {}

  /**
   * What one subtask of the join did since its last report.
   *
   * @param closedWatermark a watermark at which everything that was due has been emitted
   * @param earliestTime the least event time taken in
   * @param outages the unsealed time that may become suspect, in place of that in the last report
   */
  record Joined(
      int subtask,
      PerInput<InputCounts> inputs,
      long closedWatermark,
      long earliestTime,
      List<FlaggedTime> flags,
      List<FlaggedTime> outages)
      implements SubtaskReport {}

  /**
   * One input, as a subtask of the join sees it.
   *
   * @param counts the changes since the last report, except {@code open}, which is all in state
   */
  record InputCounts(Counts counts, long watermark) {}
}
