package io.paylake.flink;

import io.paylake.common.PaylakeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** A client of Flink's REST API. It connects on first use, and serves every {@link FlinkLine}. */
public final class FlinkRest implements AutoCloseable {
  /** Flink 1.20's and 2.1's default has no forward secrecy, so newer JDKs refuse it. */
  private static final String CIPHERS =
      "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,"
          + "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,"
          + SecurityOptions.SSL_ALGORITHMS.defaultValue();

  private final String address;
  private final Configuration connection;
  private final Duration patience;
  private final RestClusterClient<StandaloneClusterId> client;

  /** Takes Flink's options for the connection, and the address by which errors name it. */
  public FlinkRest(String address, Configuration options, Duration patience) throws Exception {
    this.address = address;
    this.patience = patience;
    this.connection = new Configuration(options);
    if (!connection.contains(SecurityOptions.SSL_ALGORITHMS)) {
      connection.set(SecurityOptions.SSL_ALGORITHMS, CIPHERS);
    }
    this.client = new RestClusterClient<>(connection, StandaloneClusterId.getInstance());
  }

  public FlinkLine line() throws InterruptedException {
    return FlinkLine.of(get("/config").path("flink-version").asText());
  }

  public RestJob job(JobID id) {
    return new RestJob(this, id);
  }

  /** Returns the jobs that the cluster knows, ended ones too. */
  public Map<JobID, JobStatus> jobs() throws InterruptedException {
    Map<JobID, JobStatus> jobs = new HashMap<>();
    for (JsonNode job : get("/jobs").path("jobs")) {
      jobs.put(
          JobID.fromHexString(job.path("id").asText()),
          JobStatus.valueOf(job.path("status").asText()));
    }
    return jobs;
  }

  /**
   * Returns a context whose jobs go to this cluster.
   *
   * @param inherited matches the keys of the cluster's own options that those jobs take over
   */
  public FlinkContext context(String inherited, List<String> jars) throws InterruptedException {
    var options = new Configuration();
    for (JsonNode option : get("/jobmanager/config")) {
      if (option.path("key").asText().matches(inherited)) {
        options.setString(option.path("key").asText(), option.path("value").asText());
      }
    }
    options.addAll(connection);
    options.set(DeploymentOptions.TARGET, RemoteExecutor.NAME);
    options.set(PipelineOptions.JARS, jars);
    return new FlinkContext(options);
  }

  RestClusterClient<StandaloneClusterId> client() {
    return client;
  }

  JsonNode get(String path) throws InterruptedException {
    try {
      return client
          .sendRequest(
              new JsonResource(path),
              EmptyMessageParameters.getInstance(),
              EmptyRequestBody.getInstance())
          .get(patience.toMillis(), TimeUnit.MILLISECONDS)
          .json;
    } catch (ExecutionException | TimeoutException e) {
      String reason = ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse("");
      throw new PaylakeException(
          "Flink does not answer at %s (%s). Check that it is up, and name its REST address with --cluster."
              .formatted(address, reason),
          e);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
