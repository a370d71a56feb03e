package io.paylake.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.paylake.join.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stream's job, as Flink's REST API describes it.
 *
 * @param state Flink's word for it, such as RUNNING or RESTARTING
 * @param failure the root cause of its last restart, or empty
 */
public record FlinkJob(String address, String state, String failure, List<Step> steps) {
  private static final int PATIENCE_MILLIS = 2_000;
  private static final long METRICS_DELAY_MILLIS = 300;
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * A chain of operators.
   *
   * @param backPressured the share of time that its worst subtask waits for the next step
   * @param skew the bytes that its fullest subtask received, over the mean; 1 is even
   */
  public record Step(String name, double backPressured, double skew) {}

  /** Returns null when no Flink with this warehouse's job answers at the address. */
  static @Nullable FlinkJob ask(String address, String warehouseId) {
    if (!address.startsWith("http")) {
      return null;
    }
    try {
      for (JsonNode job : get(address + "/jobs/overview").path("jobs")) {
        String url = address + "/jobs/" + job.path("jid").asText();
        if (job.path("end-time").asLong() < 0 && warehouseOf(url).equals(warehouseId)) {
          return new FlinkJob(address, job.path("state").asText(), failure(url), steps(url));
        }
      }
      return null;
    } catch (IOException | IllegalArgumentException unanswered) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  /** Returns whether nothing listens at an address, as opposed to being slow to answer. */
  static boolean refuses(String address) {
    try {
      if (address.startsWith("http")) {
        get(address + "/config");
      }
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return e instanceof ConnectException;
    }
  }

  private static String warehouseOf(String job) throws IOException {
    return get(job + "/config").at("/execution-config/user-config/" + Launch.WAREHOUSE).asText();
  }

  private static String failure(String job) throws IOException {
    String trace = get(job + "/exceptions").at("/exceptionHistory/entries/0/stacktrace").asText();
    return trace
        .lines()
        .reduce((cause, line) -> line.startsWith("Caused by: ") ? line : cause)
        .orElse("")
        .replaceFirst("^(Caused by: )?(io\\.paylake[\\w.]+: )?", "");
  }

  private static List<Step> steps(String job) throws IOException, InterruptedException {
    JsonNode vertices = get(job).path("vertices");
    // Flink gathers metrics only once it is asked for them.
    Thread.sleep(METRICS_DELAY_MILLIS);
    List<Step> steps = new ArrayList<>();
    for (JsonNode vertex : vertices) {
      JsonNode metrics =
          get(
              job
                  + "/vertices/"
                  + vertex.path("id").asText()
                  + "/subtasks/metrics?get=backPressuredTimeMsPerSecond,numBytesIn");
      if (!metrics.isEmpty()) {
        double meanBytes = value(metrics, "numBytesIn", "avg");
        steps.add(
            new Step(
                vertex.path("name").asText(),
                value(metrics, "backPressuredTimeMsPerSecond", "max") / 1000,
                meanBytes == 0 ? 1 : value(metrics, "numBytesIn", "max") / meanBytes));
      }
    }
    return steps;
  }

  private static double value(JsonNode metrics, String id, String aggregate) {
    for (JsonNode metric : metrics) {
      if (metric.path("id").asText().equals(id)) {
        double value = metric.path(aggregate).asDouble();
        return Double.isFinite(value) ? value : 0;
      }
    }
    return 0;
  }

  private static JsonNode get(String url) throws IOException {
    URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(PATIENCE_MILLIS);
    connection.setReadTimeout(PATIENCE_MILLIS);
    try (InputStream in = connection.getInputStream()) {
      return JSON.readTree(in);
    }
  }

  /** Returns the step that holds the others back, or null if none is held back. */
  @Nullable Step bottleneck() {
    Step slowest = null;
    for (int index = 0; index + 1 < steps.size(); index++) {
      // The steps are in the order of the flow, so the cause follows the last that waits.
      if (steps.get(index).backPressured() > 0.5) {
        slowest = steps.get(index + 1);
      }
    }
    return slowest;
  }
}
