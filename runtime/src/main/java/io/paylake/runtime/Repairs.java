package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.common.Reject;
import io.paylake.common.config.Config;
import io.paylake.join.start.OtherStreams;
import io.paylake.join.start.StoppedState;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.repair.Deletion;
import io.paylake.reconcile.repair.Erasure;
import io.paylake.reconcile.repair.Restate;
import io.paylake.reconcile.repair.RestateRequest;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.WarehouseCopy;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.StreamRefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The commands that change a warehouse in place or copy it, each with what it needs of the stream.
 */
public record Repairs(Config config, Reconciler.Listener listener) {
  /** What a copy did, and whether the stream can go on there from a savepoint. */
  public record Copied(
      Map<TableName, Long> rows, long bytes, boolean hasStream, boolean hasSavepoint) {}

  public Repairs {
    ClusterRun.loadFileSystems(config);
  }

  /** Returns whether there was anything to restate. */
  public boolean restate(@Nullable String cluster, RestateRequest request) throws Exception {
    return Reconcilers.on(
            config,
            cluster,
            options -> Restate.run(options, listener, this::requireStopped, request))
        .isPresent();
  }

  /** Returns whether the selection gave any order. */
  public boolean delete(
      @Nullable String cluster, boolean dryRun, Consumer<Consumer<Reject>> selection)
      throws Exception {
    return Reconcilers.on(
            config, cluster, options -> Deletion.run(options, listener, dryRun, selection))
        .isPresent();
  }

  public Erasure.Result erase(List<String> users) {
    return Erasure.run(BatchOptions.embedded(config), listener, this::requireStopped, users);
  }

  public void undo(String runId) {
    new Reconciler(BatchOptions.embedded(config), listener).undo(runId, this::requireStopped);
  }

  public Copied copy(Config target) throws IOException {
    Copied copied;
    try (BatchRun run = BatchRun.begin(BatchOptions.embedded(config), listener, Warehouse::open);
        var copy = new WarehouseCopy(run.warehouse(), target)) {
      String targetId = copy.prepare();
      long bytes = copy.copyFiles(listener.onProgress());
      Optional<CommitMark> last = copy.streamCommit();
      listener.onProgress().accept("committing");
      boolean hasSavepoint =
          last.isPresent()
              && new StoppedState(config, run.warehouse())
                  .copySavepoint(last.get(), target, targetId);
      copied = new Copied(copy.commit(hasSavepoint), bytes, last.isPresent(), hasSavepoint);
    }
    try (Warehouse warehouse = Warehouse.open(target)) {
      warehouse.writeSuccessMarkers();
      List<String> conflicts = Settings.of(target).conflictsWith(warehouse.settings());
      if (!conflicts.isEmpty()) {
        listener
            .onNotice()
            .accept(
                "warning: in %s, %s. Run \"paylake restate\" there before the stream."
                    .formatted(target.file(), String.join("; ", conflicts)));
      }
    }
    return copied;
  }

  /** The second look finds a stream that started just before the hold. */
  private Closeable requireStopped(Warehouse warehouse, String why, Runnable hold) {
    StreamLock lock = null;
    try {
      try {
        lock = StreamLock.acquire(config, warehouse);
        OtherStreams.awaitEnd(warehouse, lock.lockId(), listener.onNotice());
        hold.run();
        OtherStreams.awaitEnd(warehouse, lock.lockId(), listener.onNotice());
      } catch (StreamRefusedException running) {
        throw new PaylakeException(
            "The stream is running. Stop it first, with Ctrl-C or \"paylake stop\": %s."
                .formatted(why),
            running);
      }
      new StoppedState(config, warehouse).finishCommits();
      return lock;
    } catch (IOException | InterruptedException | RuntimeException e) {
      IOUtils.closeQuietly(lock);
      throw e instanceof RuntimeException known
          ? known
          : new PaylakeException("The stream's state cannot be read: " + e.getMessage(), e);
    }
  }
}
