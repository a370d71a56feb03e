package io.paylake.join.start;

import io.paylake.common.Counts;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.clock.ClockState;
import io.paylake.join.start.CheckpointFolder.Saved;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.PendingRecords;
import io.paylake.warehouse.stream.Refusal;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a job starts.
 *
 * @param restoreFrom the checkpoint or savepoint to restore, if any
 * @param folder where the job keeps its checkpoints
 * @param fresh what applies where Flink has no state to give
 * @param clock the least event time with which the join starts
 */
public record StartPoint(
    @Nullable String restoreFrom, String folder, FreshStart fresh, ClockState clock) {

  private static final Logger LOG = LoggerFactory.getLogger(StartPoint.class);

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

  /** Chooses, and deletes the checkpoints that this outdates. No other stream may be running. */
  public static StartPoint choose(
      Config config, Warehouse warehouse, StreamStatus status, Request request) throws IOException {
    FreshStart fresh = FreshStart.plan(warehouse, status);
    var checkpoints = new CheckpointFolder(config.checkpoints().path(), fresh.warehouseId());
    CommitMark last = fresh.lastCommit();
    long epoch = fresh.epoch();
    String restoreFrom = request.from();
    if (restoreFrom != null) {
      epoch = last == null ? epoch : last.epoch();
    } else {
      // Nothing of the next epoch is committed, so a start that had reached it can be made again.
      Optional<Saved> saved = Optional.empty();
      if (last != null && !isFalseStart(status, request)) {
        saved = checkpoints.newest(last.epoch()).filter(s -> s.id() >= last.checkpointId());
        if (saved.isEmpty()) {
          requireRecovery(config, last, request);
        }
        epoch = saved.isPresent() ? last.epoch() : epoch;
      } else if (last != null) {
        fresh = fresh.fromConfiguredStart();
      }
      restoreFrom = saved.map(s -> s.path().toString()).orElse(null);
      if (request.prune()) {
        checkpoints.deleteAllBut(saved.map(Saved::owner));
      }
    }
    String folder = checkpoints.ofEpoch(epoch).toString();
    return new StartPoint(restoreFrom, folder, fresh, clock(config, warehouse, fresh, request));
  }

  /** After a bounded run that could use nothing, the mended configuration gets the same input. */
  private static boolean isFalseStart(StreamStatus status, Request request) {
    Counts all =
        status.latest().values().stream()
            .map(row -> row.progress().counts())
            .reduce(Counts.ZERO, Counts::plus);
    return request.mode() != RunMode.LIVE && all.read() > 0 && all.usable() == 0;
  }

  private static void requireRecovery(Config config, CommitMark last, Request request) {
    String lost =
        "The warehouse holds commits up to checkpoint %d, but %s has no checkpoint that new."
            .formatted(last.checkpointId(), config.checkpoints().path());
    if (!request.recover()) {
      throw new Refusal(
          lost
              + " Starting over would double rows. If checkpoints.path has changed, change it back."
              + " If the job was stopped with a savepoint elsewhere, name that with --from."
              + " If the checkpoints are lost, run with --recover, and the next reconcile makes the"
              + " tables exact.");
    }
    LOG.warn("{} Recovering from the positions in progress, in a new epoch.", lost);
  }

  private static ClockState clock(
      Config config, Warehouse warehouse, FreshStart fresh, Request request) {
    long frontier = fresh.frontier();
    long sealed = frontier == Times.NONE ? frontier : frontier + config.rules().sealDelayMillis();
    long newestTime =
        request.mode() == RunMode.DRAIN
            ? PendingRecords.newestTime(warehouse, frontier)
            : Times.NONE;
    return ClockState.startingAt(Math.max(sealed, fresh.watermark()), newestTime);
  }
}
