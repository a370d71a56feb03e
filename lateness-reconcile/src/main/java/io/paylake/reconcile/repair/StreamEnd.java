package io.paylake.reconcile.repair;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.reconcile.job.Readiness;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.ProgressRow;
import java.util.List;

/**
 * Where the stream stands, as far as that limits a restate.
 *
 * @param readyUntil the end of the time that may change beside a running stream, or {@link
 *     Times#NONE}
 * @param finished whether all input so far is sealed, as after a load or a drain, so that a restate
 *     seals what it reads too
 */
record StreamEnd(
    StreamStatus status, boolean running, long frontier, long readyUntil, boolean finished) {
  static StreamEnd of(Warehouse warehouse) {
    StreamStatus status = StreamStatus.read(warehouse);
    long frontier = warehouse.frontier().read();
    boolean drained =
        frontier != Times.NONE
            && warehouse.seals().rows(frontier - Times.HOUR, frontier).stream()
                .anyMatch(seal -> seal.flags().contains(FlaggedTime.Flag.DRAINED));
    boolean allRead =
        status.latest().values().stream()
            .map(ProgressRow::progress)
            .allMatch(
                progress ->
                    progress.counts().open() == 0
                        && progress.partitions().stream()
                            .allMatch(partition -> partition.newestTime() < frontier));
    return new StreamEnd(
        status,
        status.isRunning(System.currentTimeMillis()),
        frontier,
        Readiness.of(warehouse, frontier).readyUntil(),
        drained && allRead && status.heartbeat() == null);
  }

  /**
   * A range that reaches past ready time takes in all unsealed time, since the stream's open
   * records are dropped together.
   */
  HourRange fit(HourRange range) {
    boolean openEnded = range.to() > readyUntil || (finished && range.to() >= frontier);
    return openEnded ? new HourRange(Math.min(range.from(), frontier), Long.MAX_VALUE) : range;
  }

  List<PartitionProgress> partitions(Input input) {
    ProgressRow row = status.latest().get(input);
    return row == null ? List.of() : row.progress().partitions();
  }
}
