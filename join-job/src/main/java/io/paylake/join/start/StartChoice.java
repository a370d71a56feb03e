package io.paylake.join.start;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.ingest.time.ClockState;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.SavedState.Unusable;
import io.paylake.warehouse.CopyOrigin;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.StreamHold;
import io.paylake.warehouse.stream.CommitLineage;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.Handover;
import io.paylake.warehouse.stream.StreamRefusedException;
import io.paylake.warehouse.stream.StreamStatus;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides between restoring, starting afresh, recovering and refusing. */
final class StartChoice {
  private static final Logger LOG = LoggerFactory.getLogger(StartChoice.class);

  private final Config config;
  private final Warehouse warehouse;
  private final StreamStatus status;
  private final RunOptions request;
  private final FreshStart fresh;
  private final CheckpointFolder checkpoints;
  private final long lastHold;

  StartChoice(Config config, Warehouse warehouse, StreamStatus status, RunOptions request)
      throws IOException {
    this.config = config;
    this.warehouse = warehouse;
    this.status = status;
    this.request = request;
    this.lastHold = StreamHold.requireReleased(warehouse);
    this.fresh = FreshStart.plan(warehouse, status);
    this.checkpoints = new CheckpointFolder(config.checkpoints().path(), fresh.warehouseId());
  }

  StartPoint make() throws IOException {
    CommitMark last = fresh.lastCommit();
    if (request.from() != null) {
      return start(named(request.from()), fresh);
    }
    if (last == null) {
      return start(null, fresh);
    }
    if (isFalseStart()) {
      return start(null, fresh.fromConfiguredStart(repeatableInputs()));
    }
    return start(newest(last), fresh);
  }

  private SavedState named(String path) {
    try {
      return SavedState.fitting(path, warehouse);
    } catch (Unusable e) {
      throw new StreamRefusedException(
          "%s cannot be restored into the warehouse in %s: %s. %s"
              .formatted(path, warehouse.describe(), e.getMessage(), CommitLineage.WAY_OUT));
    }
  }

  /**
   * Returns the newest state that fits, or null for a recovery. Nothing of a later epoch than the
   * last commit's is in the tables, so a recovery that got no further is simply made again.
   */
  private @Nullable SavedState newest(CommitMark last) throws IOException {
    var passedOver = new StringBuilder();
    Optional<SavedState> found =
        checkpoints.newestFitting(
            warehouse,
            last,
            (path, why) -> passedOver.append(" %s was passed over: %s.".formatted(path, why)));
    if (found.isPresent()) {
      return found.get();
    }
    if (CopyOrigin.lacksState(warehouse, last)) {
      LOG.warn(
          "This warehouse was copied without a savepoint, so the stream reads its open records again. The next reconcile removes the copies.");
      return null;
    }
    String lost =
        "The warehouse holds commits up to checkpoint %d, but %s has no checkpoint that fits.%s"
            .formatted(last.checkpointId(), config.checkpoints().path(), passedOver);
    if (!request.recover()) {
      throw new StreamRefusedException(
          lost
              + " Starting over would double rows. If the state is elsewhere, change"
              + " checkpoints.path back, or name the last savepoint with --from. If it is lost, run"
              + " with --recover: the next reconcile makes the tables exact.");
    }
    LOG.warn("{} Recovering from the positions in progress, in a new epoch.", lost);
    return null;
  }

  /**
   * After a run that ended with nothing usable ever read, the mended configuration gets the same
   * input. A run that crashed is resumed, since it may only not have come to a usable row yet.
   */
  private boolean isFalseStart() {
    Counts all =
        status.latest().values().stream()
            .map(row -> row.progress().counts())
            .reduce(Counts.ZERO, Counts::plus);
    return status.heartbeat() == null && !fresh.hasFacts() && all.read() > 0 && all.usable() == 0;
  }

  /** To begin at the latest offsets once more would skip what has arrived since. */
  private Set<Input> repeatableInputs() {
    Set<Input> inputs = EnumSet.allOf(Input.class);
    for (BlockConfig block : config.blocks()) {
      if (block.source() instanceof SourceConfig.Kafka kafka
          && kafka.startMillis() == SourceConfig.Kafka.LATEST) {
        inputs.remove(block.input());
      }
    }
    return inputs;
  }

  private StartPoint start(@Nullable SavedState saved, FreshStart withoutState) throws IOException {
    String path = saved == null ? null : saved.path();
    long epoch = saved == null ? fresh.epoch() : saved.lineage().epoch();
    // A savepoint that the user named may be in one of these folders, under any spelling.
    List<String> outdated =
        request.from() != null || !request.prune()
            ? List.of()
            : checkpoints.owners().stream()
                .filter(owner -> path == null || !(path + "/").startsWith(owner + "/"))
                .toList();
    String folder = checkpoints.ofEpoch(epoch).toString();
    Handover handover = Handover.due(warehouse, saved == null ? Handover.NO_STATE : saved.id());
    return new StartPoint(
        path, folder, withoutState, clock(handover != null), outdated, handover, lastHold);
  }

  /** After a restate nothing in unsealed time is closed, whatever the watermark was. */
  private ClockState clock(boolean handedOver) {
    long frontier = fresh.frontier();
    long sealed = frontier == Times.NONE ? frontier : frontier + config.rules().sealDelayMillis();
    long newestPending =
        request.mode() == RunMode.DRAIN ? fresh.newestPendingTime(warehouse) : Times.NONE;
    return ClockState.startingAt(
        handedOver ? sealed : Math.max(sealed, fresh.watermark()),
        Math.max(newestPending, fresh.newestBelievedTime()),
        fresh.outages());
  }
}
