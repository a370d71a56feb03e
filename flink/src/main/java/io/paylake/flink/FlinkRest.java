package io.paylake.flink;

import io.paylake.common.PaylakeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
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
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.DashboardConfigurationHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.MessageHeaders;
import org.apache.flink.runtime.rest.messages.MessageParameters;
import org.apache.flink.runtime.rest.messages.ResponseBody;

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
    var headers = DashboardConfigurationHeaders.getInstance();
    return FlinkLine.of(get(headers, EmptyMessageParameters.getInstance()).getFlinkVersion());
  }

  public RestJob job(JobID id) {
    return new RestJob(this, id);
  }

  /** Returns the jobs that the cluster knows, ended ones too. */
  public Map<JobID, JobStatus> jobs() throws InterruptedException {
    return answer(client.listJobs()).stream()
        .collect(
            Collectors.toMap(
                JobStatusMessage::getJobId,
                JobStatusMessage::getJobState,
                (first, again) -> first));
  }

  /**
   * Returns a context whose jobs go to this cluster.
   *
   * @param inherited matches the keys of the cluster's own options that those jobs take over
   */
  public FlinkContext context(String inherited, List<String> jars) throws InterruptedException {
    var options = new Configuration();
    var headers = ClusterConfigurationInfoHeaders.getInstance();
    get(headers, EmptyMessageParameters.getInstance()).stream()
        .filter(option -> option.getKey().matches(inherited))
        .forEach(option -> options.setString(option.getKey(), option.getValue()));
    options.addAll(connection);
    options.set(DeploymentOptions.TARGET, RemoteExecutor.NAME);
    options.set(PipelineOptions.JARS, jars);
    return new FlinkContext(options);
  }

  RestClusterClient<StandaloneClusterId> client() {
    return client;
  }

  <R extends ResponseBody, P extends MessageParameters> R get(
      MessageHeaders<EmptyRequestBody, R, P> resource, P parameters) throws InterruptedException {
    return answer(client.sendRequest(resource, parameters, EmptyRequestBody.getInstance()));
  }

  <T> T answer(CompletableFuture<T> request) throws InterruptedException {
    try {
      return request.get(patience.toMillis(), TimeUnit.MILLISECONDS);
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
