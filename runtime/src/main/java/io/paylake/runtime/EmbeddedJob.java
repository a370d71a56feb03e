package io.paylake.runtime;

import io.paylake.common.Outages;
import io.paylake.common.PaylakeException;
import io.paylake.ingest.flink.PrivateCluster;
import io.paylake.join.FailureStreak;
import io.paylake.join.Launch;
import io.paylake.join.StreamJob;
import io.paylake.join.interval.IntervalJoin;
import io.paylake.warehouse.LocalFileIO;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The stream on the Flink in this process. */
record EmbeddedJob(
    PrivateCluster cluster, JobID id, String folder, CompletableFuture<JobResult> result)
    implements WatchedJob {
  static EmbeddedJob submit(PrivateCluster cluster, Launch launch)
      throws ExecutionException, InterruptedException {
    var graph = launch.graph(new StreamExecutionEnvironment(launch.options())).getJobGraph();
    JobID id = cluster.submitJob(graph).get().getJobID();
    return new EmbeddedJob(cluster, id, launch.folder(), cluster.requestJobResult(id));
  }

  @Override
  public Look look() throws ExecutionException, InterruptedException {
    ArchivedExecutionGraph graph = cluster.getArchivedExecutionGraph(id).get();
    return new Look(
        graph.getState(),
        isRunning(graph),
        accumulated(graph, IntervalJoin.SHARDS_FINISHED),
        accumulated(graph, StreamJob.ROWS_READ));
  }

  @Override
  public void requireTriesLeft() throws ExecutionException, InterruptedException {
    ExecutionGraphInfo job = cluster.describe(id).get();
    var checkpoints = job.getArchivedExecutionGraph().getCheckpointStatsSnapshot();
    if (checkpoints != null
        && checkpoints.getCounts().getNumberOfFailedCheckpoints() >= Outages.TRIES_WITHOUT_OUTAGE) {
      requireWritableFolder();
    }
    var completed =
        checkpoints == null ? null : checkpoints.getHistory().getLatestCompletedCheckpoint();
    long since = completed == null ? 0 : completed.getLatestAckTimestamp();
    var streak = new FailureStreak();
    for (var failure : job.getExceptionHistory()) {
      if (failure.getTimestamp() > since) {
        streak
            .failed(failure.getException())
            .ifPresent(
                last -> {
                  throw last;
                });
      }
    }
  }

  /**
   * Flink says "Mkdirs failed" alike for a full disk, which can heal, and for a forbidden folder.
   */
  private void requireWritableFolder() {
    if (!LocalFileIO.isLocal(folder)) {
      return;
    }
    try {
      Path own = Files.createDirectories(LocalFileIO.pathOf(folder).resolve(id.toString()));
      own.getFileSystem().provider().checkAccess(own, AccessMode.WRITE);
    } catch (IOException e) {
      if (!Outages.canHeal(e)) {
        throw new PaylakeException(
            "Checkpoints keep failing, since their folder cannot be written (%s). Check checkpoints.path and its rights. Then \"paylake run\" goes on."
                .formatted(e),
            e);
      }
    }
  }

  private static long accumulated(ArchivedExecutionGraph graph, String name) {
    for (var accumulator : graph.getAccumulatorResultsStringified()) {
      if (accumulator.getName().equals(name)) {
        return Long.parseLong(accumulator.getValue());
      }
    }
    return 0;
  }

  private static boolean isRunning(ArchivedExecutionGraph graph) {
    for (var subtask : graph.getAllExecutionVertices()) {
      if (subtask.getExecutionState() != ExecutionState.RUNNING) {
        return false;
      }
    }
    return graph.getState() == JobStatus.RUNNING;
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint() {
    return cluster.stopWithSavepoint(id, folder, false, SavepointFormatType.NATIVE);
  }
}
