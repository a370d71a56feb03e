package io.paylake.cluster;

import io.paylake.common.PaylakeException;
import io.paylake.join.StreamJob;
import io.paylake.join.WatchedJob;
import io.paylake.join.interval.IntervalJoin;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.jspecify.annotations.Nullable;

/** The stream, seen through Flink's REST API. */
public final class RemoteJob implements WatchedJob {
  private static final long POLL_MILLIS = 250;

  private final RemoteCluster cluster;
  private final JobID id;
  private final String folder;
  private final String token;
  private @Nullable CompletableFuture<JobResult> result;

  RemoteJob(RemoteCluster cluster, JobID id, String folder, String token) {
    this.cluster = cluster;
    this.id = id;
    this.folder = folder;
    this.token = token;
  }

  public JobID id() {
    return id;
  }

  /** Returns the token of the job's submission. */
  public String token() {
    return token;
  }

  @Override
  public Look look() throws InterruptedException {
    JobDetailsInfo job = cluster.answer(cluster.client().getJobDetails(id));
    Map<String, Object> counts =
        cluster.answer(cluster.client().getAccumulators(id, getClass().getClassLoader()));
    return new Look(
        job.getJobStatus(),
        job.getJobStatus() == JobStatus.RUNNING
            && job.getJobVertexInfos().stream().allMatch(RemoteJob::isRunning),
        ((Number) counts.getOrDefault(IntervalJoin.SHARDS_FINISHED, 0)).longValue(),
        ((Number) counts.getOrDefault(StreamJob.ROWS_READ, 0)).longValue());
  }

  private static boolean isRunning(JobDetailsInfo.JobVertexDetailsInfo step) {
    return step.getTasksPerState().getOrDefault(ExecutionState.RUNNING, 0) == step.getParallelism();
  }

  /**
   * Waits until every task runs, by when the committer has accepted the state. It throws the job's
   * failure if that comes first.
   *
   * @return false if the caller gave up
   */
  public boolean awaitRunning(BooleanSupplier giveUp) throws Exception {
    for (Look look = look(); !look.running(); look = look()) {
      if (look.state().isGloballyTerminalState()) {
        cluster.answer(result()).toJobExecutionResult(getClass().getClassLoader());
        throw new PaylakeException("Job " + id + " has been stopped meanwhile.");
      }
      if (giveUp.getAsBoolean()) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  /** Stops the job with a last commit, and returns the savepoint's path. */
  public String stop() throws InterruptedException {
    try {
      return stopWithSavepoint().get();
    } catch (ExecutionException e) {
      throw new PaylakeException(
          ("The savepoint of job %s failed (%s), and the job is %s. Try again once it runs, or"
                  + " cancel it in Flink: the next run resumes from its last checkpoint.")
              .formatted(
                  id,
                  ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse(""),
                  look().state().name().toLowerCase(Locale.ROOT)),
          e);
    }
  }

  @Override
  public CompletableFuture<JobResult> result() {
    if (result == null) {
      result = cluster.client().requestJobResult(id);
    }
    return result;
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint() {
    return cluster.client().stopWithSavepoint(id, false, folder, SavepointFormatType.NATIVE);
  }
}
