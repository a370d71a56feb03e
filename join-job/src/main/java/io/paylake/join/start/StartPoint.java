package io.paylake.join.start;

import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.clock.ClockState;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.FreshStart;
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
 */
public record StartPoint(
    @Nullable String restoreFrom,
    String folder,
    FreshStart fresh,
    ClockState clock,
    List<String> outdated) {

  /**
   * What the user asked for.
   *
   * @param recover whether to start from the warehouse alone if no checkpoint fits it
   * @param from a savepoint to restore in place of the newest checkpoint
   * @param prune whether the checkpoints that this start outdates may be deleted
   */
  public record Request(RunMode mode, boolean recover, @Nullable String from, boolean prune) {
    public Request(RunMode mode, boolean recover, @Nullable String from) {
      this(mode, recover, from, true);
    }
  }

  /**
   * Chooses, and changes nothing.
   *
   * @throws io.paylake.warehouse.stream.Refusal if the start would skip or double rows
   */
  public static StartPoint choose(
      Config config, Warehouse warehouse, StreamStatus status, Request request) throws IOException {
    return new StartChoice(config, warehouse, status, request).make();
  }
}
