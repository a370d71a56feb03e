package io.paylake.runtime;

import io.paylake.join.Launch;
import io.paylake.join.StreamJob;
import io.paylake.join.interval.IntervalJoin;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The stream on the Flink in this process. */
record EmbeddedJob(
    MiniCluster cluster, JobID id, String folder, CompletableFuture<JobResult> result)
    implements WatchedJob {
  static EmbeddedJob submit(MiniCluster cluster, Launch launch)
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
