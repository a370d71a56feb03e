package io.paylake.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;

/** A job on the Flink in this process. */
public record LocalJob(PrivateCluster cluster, JobID id, CompletableFuture<JobEnd> end)
    implements FlinkJob {
  /**
   * What has gone wrong.
   *
   * @param recent the failures since the last completed checkpoint, oldest first
   */
  public record FailureHistory(long failedCheckpoints, List<Throwable> recent) {}

  @Override
  public State state() throws ExecutionException, InterruptedException {
    ArchivedExecutionGraph graph = cluster.getArchivedExecutionGraph(id).get();
    return new State(
        graph.getState(),
        isRunning(graph),
        Stream.of(graph.getAccumulatorResultsStringified())
            .collect(Collectors.toMap(each -> each.getName(), each -> each.getValue())));
  }

  private static boolean isRunning(ArchivedExecutionGraph graph) {
    for (var subtask : graph.getAllExecutionVertices()) {
      if (subtask.getExecutionState() != ExecutionState.RUNNING) {
        return false;
      }
    }
    return graph.getState() == JobStatus.RUNNING;
  }

  public FailureHistory failures() throws ExecutionException, InterruptedException {
    ExecutionGraphInfo job = cluster.describe(id).get();
    var checkpoints = job.getArchivedExecutionGraph().getCheckpointStatsSnapshot();
    var completed =
        checkpoints == null ? null : checkpoints.getHistory().getLatestCompletedCheckpoint();
    long since = completed == null ? 0 : completed.getLatestAckTimestamp();
    List<Throwable> recent = new ArrayList<>();
    for (var failure : job.getExceptionHistory()) {
      if (failure.getTimestamp() > since) {
        recent.add(failure.getException());
      }
    }
    return new FailureHistory(
        checkpoints == null ? 0 : checkpoints.getCounts().getNumberOfFailedCheckpoints(), recent);
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(String folder) {
    return cluster.stopWithSavepoint(id, folder, false, SavepointFormatType.NATIVE);
  }
}
