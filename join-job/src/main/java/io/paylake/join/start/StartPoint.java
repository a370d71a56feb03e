package io.paylake.join.start;

import io.paylake.common.config.Config;
import io.paylake.ingest.time.ClockState;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.Handover;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a job starts.
 *
 * @param restoreFrom the checkpoint or savepoint to restore, if any
 * @param folder where the job keeps its checkpoints
 * @param fresh what applies where Flink has no state to give
 * @param clock the least event time with which the join starts
 * @param outdated the folders of earlier jobs that this one does not need
 * @param lastHold the last repair that held the stream
 */
public record StartPoint(
    @Nullable String restoreFrom,
    String folder,
    FreshStart fresh,
    ClockState clock,
    List<String> outdated,
    @Nullable Handover handover,
    long lastHold) {

  /**
   * Chooses, and changes nothing.
   *
   * @throws io.paylake.warehouse.stream.StreamRefusedException if the start would skip or double
   *     rows
   */
  public static StartPoint choose(
      Config config, Warehouse warehouse, StreamStatus status, RunOptions request)
      throws IOException {
    return new StartChoice(config, warehouse, status, request).make();
  }
}
