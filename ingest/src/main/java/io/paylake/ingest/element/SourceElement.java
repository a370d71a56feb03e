package io.paylake.ingest.element;

import io.paylake.common.LateRecord;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.ingest.time.ReaderWatermark;
import java.util.List;

/** An element of a source's stream: a {@link ShardBatch} of records, a watermark, or a report. */
public sealed interface SourceElement permits SourceElement.ForShard, SourceElement.ReadReport {
  /** What goes to the join. */
  sealed interface ForShard extends SourceElement permits ShardBatch, ShardWatermark {
    int shard();
  }

  /**
   * A reader's watermark. Each shard gets one, which is how a keyed stream reaches every subtask.
   */
  record ShardWatermark(int shard, ReaderWatermark readerWatermark) implements ForShard {}

  /**
   * Accounts for everything read since the last report, and carries what bypasses the join.
   *
   * @param progress counts the rows read, and those filtered, rejected or left for reconcile
   * @param gapUntil after an accepted retention gap, an event time past the records that were lost
   */
  record ReadReport(
      Progress progress, List<Reject> rejects, List<LateRecord> setAside, long gapUntil)
      implements SourceElement {}
}
