package io.paylake.flink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.rest.messages.JobConfigHeaders;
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

/** A job, seen through Flink's REST API. */
public final class RestJob implements FlinkJob {
  private static final String BACK_PRESSURE = "backPressuredTimeMsPerSecond";
  private static final String BYTES_IN = "numBytesIn";

  private final FlinkRest cluster;
  private final JobID id;
  private @Nullable CompletableFuture<JobEnd> end;

  /** A chain of operators, with the most that a subtask has of each figure. */
  public record Load(
      String name, double backPressuredMillisPerSecond, double bytesIn, double meanBytesIn) {}

  RestJob(FlinkRest cluster, JobID id) {
    this.cluster = cluster;
    this.id = id;
  }

  @Override
  public JobID id() {
    return id;
  }

  /** Returns the job's global parameters. */
  public Map<String, String> parameters() throws InterruptedException {
    var request = JobConfigHeaders.getInstance().getUnresolvedMessageParameters();
    request.jobPathParameter.resolve(id);
    var execution = cluster.get(JobConfigHeaders.getInstance(), request).getExecutionConfigInfo();
    return execution == null ? Map.of() : execution.getGlobalJobParameters();
  }

  @Override
  public State state() throws InterruptedException {
    JobDetailsInfo job = details();
    Map<String, String> accumulators = new HashMap<>();
    cluster
        .answer(cluster.client().getAccumulators(id, getClass().getClassLoader()))
        .forEach((name, value) -> accumulators.put(name, String.valueOf(value)));
    return new State(
        job.getJobStatus(),
        job.getJobStatus() == JobStatus.RUNNING
            && job.getJobVertexInfos().stream().allMatch(RestJob::isRunning),
        accumulators);
  }

  private JobDetailsInfo details() throws InterruptedException {
    return cluster.answer(cluster.client().getJobDetails(id));
  }

  private static boolean isRunning(JobDetailsInfo.JobVertexDetailsInfo step) {
    return step.getTasksPerState().getOrDefault(ExecutionState.RUNNING, 0) == step.getParallelism();
  }

  /** Returns the chains that have metrics, in the order of the flow. */
  public List<Load> loads() throws InterruptedException {
    List<Load> loads = new ArrayList<>();
    for (JobDetailsInfo.JobVertexDetailsInfo vertex : details().getJobVertexInfos()) {
      Collection<AggregatedMetric> metrics = metricsOf(vertex.getJobVertexID());
      if (!metrics.isEmpty()) {
        loads.add(
            new Load(
                vertex.getName(),
                value(metrics, BACK_PRESSURE, AggregatedMetric::getMax),
                value(metrics, BYTES_IN, AggregatedMetric::getMax),
                value(metrics, BYTES_IN, AggregatedMetric::getAvg)));
      }
    }
    return loads;
  }

  /** Returns the stack trace of the job's last failure, or empty. */
  public String lastFailure() throws InterruptedException {
    var request = new JobExceptionsMessageParameters();
    request.jobPathParameter.resolve(id);
    var history = cluster.get(JobExceptionsHeaders.getInstance(), request).getExceptionHistory();
    return history.getEntries().isEmpty() ? "" : history.getEntries().get(0).getStacktrace();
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

  @Override
  public CompletableFuture<JobEnd> end() {
    if (end == null) {
      end = cluster.client().requestJobResult(id).thenApply(JobEnd::new);
    }
    return end;
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(String folder) {
    return cluster.client().stopWithSavepoint(id, false, folder, SavepointFormatType.NATIVE);
  }
}
