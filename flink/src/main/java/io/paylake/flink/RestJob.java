package io.paylake.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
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

  private JsonNode get(String below) throws InterruptedException {
    return cluster.get("/jobs/" + id + below);
  }

  /** Returns the job's global parameters. */
  public Map<String, String> parameters() throws InterruptedException {
    Map<String, String> parameters = new HashMap<>();
    JsonNode given = get("/config").at("/execution-config/user-config");
    given.fieldNames().forEachRemaining(name -> parameters.put(name, given.path(name).asText()));
    return parameters;
  }

  @Override
  public State state() throws InterruptedException {
    JsonNode job = get("");
    JobStatus status = JobStatus.valueOf(job.path("state").asText());
    boolean running = status == JobStatus.RUNNING;
    for (JsonNode vertex : job.path("vertices")) {
      running &= vertex.at("/tasks/RUNNING").asInt() == vertex.path("parallelism").asInt();
    }
    Map<String, String> accumulators = new HashMap<>();
    for (JsonNode accumulator : get("/accumulators").path("user-task-accumulators")) {
      accumulators.put(accumulator.path("name").asText(), accumulator.path("value").asText());
    }
    return new State(status, running, accumulators);
  }

  /** Returns the chains that have metrics, in the order of the flow. */
  public List<Load> loads() throws InterruptedException {
    List<Load> loads = new ArrayList<>();
    for (JsonNode vertex : get("").path("vertices")) {
      JsonNode metrics =
          get(
              "/vertices/%s/subtasks/metrics?get=%s,%s"
                  .formatted(vertex.path("id").asText(), BACK_PRESSURE, BYTES_IN));
      if (!metrics.isEmpty()) {
        loads.add(
            new Load(
                vertex.path("name").asText(),
                value(metrics, BACK_PRESSURE, "max"),
                value(metrics, BYTES_IN, "max"),
                value(metrics, BYTES_IN, "avg")));
      }
    }
    return loads;
  }

  private static double value(JsonNode metrics, String name, String aggregate) {
    for (JsonNode metric : metrics) {
      if (metric.path("id").asText().equals(name) && metric.path(aggregate).isNumber()) {
        return metric.path(aggregate).asDouble();
      }
    }
    return 0;
  }

  /** Returns the stack trace of the job's last failure, or empty. */
  public String lastFailure() throws InterruptedException {
    return get("/exceptions").at("/exceptionHistory/entries/0/stacktrace").asText();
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
