package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.join.StreamJob;
import io.paylake.join.interval.IntervalJoin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.JobIDPathParameter;
import org.apache.flink.runtime.rest.messages.JobVertexIdPathParameter;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;
import org.apache.flink.runtime.rest.messages.job.metrics.AggregatedMetric;
import org.apache.flink.runtime.rest.messages.job.metrics.AggregatedSubtaskMetricsHeaders;
import org.apache.flink.runtime.rest.messages.job.metrics.AggregatedSubtaskMetricsParameters;
import org.apache.flink.runtime.rest.messages.job.metrics.MetricsFilterParameter;
import org.jspecify.annotations.Nullable;

/** The stream, seen through Flink's REST API. */
final class RemoteJob implements WatchedJob {
  private static final long POLL_MILLIS = 250;
  private static final long SAVEPOINT_ANSWER_SECONDS = 30;
  private static final long SETTLE_MILLIS = 3_000;
  private static final long METRICS_DELAY_MILLIS = 300;
  private static final String BACK_PRESSURE = "backPressuredTimeMsPerSecond";
  private static final String BYTES_IN = "numBytesIn";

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

  JobID id() {
    return id;
  }

  /** Returns the token of the job's submission. */
  String token() {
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
  boolean awaitRunning(BooleanSupplier giveUp) throws Exception {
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

  JobHealth health(String address) throws InterruptedException {
    JobDetailsInfo job = cluster.answer(cluster.client().getJobDetails(id));
    String failure = lastFailure();
    // Flink gathers metrics only once it is asked for them.
    Thread.sleep(METRICS_DELAY_MILLIS);
    List<JobHealth.Step> steps = new ArrayList<>();
    for (JobDetailsInfo.JobVertexDetailsInfo vertex : job.getJobVertexInfos()) {
      Collection<AggregatedMetric> metrics = metricsOf(vertex.getJobVertexID());
      if (!metrics.isEmpty()) {
        double meanBytes = value(metrics, BYTES_IN, AggregatedMetric::getAvg);
        steps.add(
            new JobHealth.Step(
                vertex.getName(),
                value(metrics, BACK_PRESSURE, AggregatedMetric::getMax) / 1000,
                meanBytes == 0
                    ? 1
                    : value(metrics, BYTES_IN, AggregatedMetric::getMax) / meanBytes));
      }
    }
    return new JobHealth(address, job.getJobStatus().name(), failure, steps);
  }

  private String lastFailure() throws InterruptedException {
    var request = new JobExceptionsMessageParameters();
    request.jobPathParameter.resolve(id);
    return cluster
        .get(JobExceptionsHeaders.getInstance(), request)
        .getExceptionHistory()
        .getEntries()
        .stream()
        .limit(1)
        .flatMap(entry -> entry.getStacktrace().lines())
        .reduce((cause, line) -> line.startsWith("Caused by: ") ? line : cause)
        .orElse("")
        .replaceFirst("^(Caused by: )?(io\\.paylake[\\w.]+: )?", "");
  }

  private Collection<AggregatedMetric> metricsOf(JobVertexID vertex) throws InterruptedException {
    var request = new AggregatedSubtaskMetricsParameters();
    var path = request.getPathParameters().iterator();
    ((JobIDPathParameter) path.next()).resolve(id);
    ((JobVertexIdPathParameter) path.next()).resolve(vertex);
    ((MetricsFilterParameter) request.getQueryParameters().iterator().next())
        .resolve(List.of(BACK_PRESSURE, BYTES_IN));
    return cluster.get(AggregatedSubtaskMetricsHeaders.getInstance(), request).getMetrics();
  }

  private static double value(
      Collection<AggregatedMetric> metrics,
      String name,
      Function<AggregatedMetric, Double> aggregate) {
    return metrics.stream()
        .filter(metric -> metric.getId().equals(name))
        .map(aggregate)
        .filter(value -> value != null && Double.isFinite(value))
        .findAny()
        .orElse(0.0);
  }

  /** Stops the job with a last commit, and returns the savepoint's path. */
  String stop() throws Exception {
    CompletableFuture<String> savepoint = stopWithSavepoint();
    // Flink may never complete a savepoint whose job has ended.
    CompletableFuture.anyOf(savepoint, result()).handle((first, failure) -> first).get();
    try {
      if (!savepoint.isDone() && !result().isCompletedExceptionally()) {
        requireFinished();
      }
      return savepoint.get(SAVEPOINT_ANSWER_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      if (awaitEnd(SETTLE_MILLIS) && !result().isCompletedExceptionally()) {
        requireFinished();
      }
      throw new PaylakeException(
          ("The savepoint of job %s failed (%s). If the job still runs, try again. If it has ended,"
                  + " or you cancel it in Flink, the next run resumes from its last checkpoint.")
              .formatted(id, ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse("")),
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
