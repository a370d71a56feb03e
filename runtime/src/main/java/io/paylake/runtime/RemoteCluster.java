package io.paylake.runtime;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.ingest.flink.RestGuard;
import io.paylake.join.Launch;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobConfigHeaders;
import org.apache.flink.runtime.rest.messages.MessageHeaders;
import org.apache.flink.runtime.rest.messages.MessageParameters;
import org.apache.flink.runtime.rest.messages.ResponseBody;

/** A Flink cluster, or an embedded run, at its REST address. */
public final class RemoteCluster implements AutoCloseable {
  private static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);
  private static final int USUAL_RETRIES = 3;
  private static final Duration SHORT_PATIENCE = Duration.ofSeconds(4);

  /** What a job takes from the cluster's configuration, as it would under {@code flink run}. */
  private static final String INHERITED =
      "(execution\\.checkpointing|restart-strategy|state\\.backend|taskmanager\\.memory)\\..*"
          + "|parallelism\\.default|taskmanager\\.numberOfTaskSlots";

  private final URI address;
  private final Configuration connection;
  private final Duration patience;
  private final RestClusterClient<StandaloneClusterId> client;

  private RemoteCluster(URI address, Configuration connection, Duration patience) throws Exception {
    this.patience = patience;
    this.address = address;
    this.connection = connection;
    this.client = new RestClusterClient<>(connection, StandaloneClusterId.getInstance());
  }

  /** Connects on first use, with the {@code security.ssl} options of the configuration. */
  static RemoteCluster at(String url, Config config) throws Exception {
    return at(url, "", config, USUAL_PATIENCE, USUAL_RETRIES);
  }

  /**
   * Connects likewise, with the secret of the warehouse's embedded stream if that is at the
   * address.
   */
  static RemoteCluster ofStream(String url, Config config, String warehouseId) throws Exception {
    return at(url, secretPath(url, config, warehouseId), config, USUAL_PATIENCE, USUAL_RETRIES);
  }

  /** Connects likewise, for questions that are better left unanswered than waited for. */
  static RemoteCluster impatient(String url, String secretPath, Config config) throws Exception {
    return at(url, secretPath, config, SHORT_PATIENCE, 0);
  }

  /**
   * Returns the path under which a warehouse's embedded stream answers, or empty if none is known.
   */
  static String secretPath(String url, Config config, String warehouseId) {
    return WebAddressFile.of(config, warehouseId).secretPathAt(address(url)).orElse("");
  }

  /**
   * Returns whether a request failed because an embedded Flink wants a secret that it did not
   * carry.
   */
  static boolean lackedSecret(Exception failure) {
    return ExceptionUtils.getRootCauseMessage(failure).contains(RestGuard.REFUSAL);
  }

  private static RemoteCluster at(
      String url, String secretPath, Config config, Duration patience, int retries)
      throws Exception {
    URI address = address(url);
    var connection = new Configuration();
    config.flink().values().entrySet().stream()
        .filter(option -> option.getKey().startsWith("security.ssl."))
        .forEach(option -> connection.setString(option.getKey(), option.getValue()));
    connection.set(SecurityOptions.SSL_REST_ENABLED, address.getScheme().equals("https"));
    connection.set(RestOptions.ADDRESS, address.getHost());
    connection.set(RestOptions.PORT, address.getPort());
    connection.set(RestOptions.PATH, address.getRawPath() + secretPath);
    connection.set(RestOptions.RETRY_MAX_ATTEMPTS, retries);
    connection.set(RestOptions.RETRY_DELAY, Duration.ofSeconds(1));
    return new RemoteCluster(address, connection, patience);
  }

  /** Returns an address in one spelling: with its scheme and port, and no final slash. */
  public static URI address(String url) {
    try {
      var uri = new URI(url.contains("://") ? url : "http://" + url);
      boolean secure = "https".equals(uri.getScheme());
      if (uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getPort() <= 0xffff
          && (secure || "http".equals(uri.getScheme()))) {
        int usual = secure ? 443 : url.contains("://") ? 80 : RestOptions.PORT.defaultValue();
        int port = uri.getPort() < 0 ? usual : uri.getPort();
        String path = uri.getPath().replaceAll("/+$", "");
        return new URI(uri.getScheme(), null, uri.getHost(), port, path, null, null);
      }
    } catch (URISyntaxException e) {
      throw badAddress();
    }
    throw badAddress();
  }

  /** The address is not repeated, since it may hold a password. */
  private static ConfigException badAddress() {
    return new ConfigException(
        "The cluster's address must look like http://jobmanager:8081, with no user or password.");
  }

  public URI address() {
    return address;
  }

  /** Returns the job that writes a warehouse, if one has not ended. */
  public Optional<RemoteJob> find(String warehouseId) throws InterruptedException {
    for (JobStatusMessage job : answer(client.listJobs())) {
      if (!job.getJobState().isGloballyTerminalState()) {
        Map<String, String> parameters = parameters(job.getJobId());
        if (warehouseId.equals(parameters.get(Launch.WAREHOUSE))) {
          return Optional.of(
              new RemoteJob(
                  this,
                  job.getJobId(),
                  parameters.getOrDefault(Launch.FOLDER, ""),
                  parameters.getOrDefault(Launch.SUBMISSION, "")));
        }
      }
    }
    return Optional.empty();
  }

  public RemoteJob job(ClusterStream.Started started) {
    Launch launch = started.launch();
    return new RemoteJob(this, started.id(), launch.folder(), launch.submission().token());
  }

  private Map<String, String> parameters(JobID job) throws InterruptedException {
    var request = JobConfigHeaders.getInstance().getUnresolvedMessageParameters();
    request.jobPathParameter.resolve(job);
    var execution = get(JobConfigHeaders.getInstance(), request).getExecutionConfigInfo();
    return execution == null ? Map.of() : execution.getGlobalJobParameters();
  }

  FlinkContext context(JobJar jar) throws InterruptedException {
    var options = new Configuration();
    var headers = ClusterConfigurationInfoHeaders.getInstance();
    get(headers, EmptyMessageParameters.getInstance()).stream()
        .filter(option -> option.getKey().matches(INHERITED))
        .forEach(option -> options.setString(option.getKey(), option.getValue()));
    options.addAll(connection);
    options.set(DeploymentOptions.TARGET, RemoteExecutor.NAME);
    options.set(PipelineOptions.JARS, jar.urls());
    return new FlinkContext(options);
  }

  /** Does work whose jobs go to a cluster, as they do under {@code flink run}. */
  static <T> T within(FlinkContext context, Callable<T> work) throws Exception {
    ClassLoader classes = RemoteCluster.class.getClassLoader();
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(), context.options(), classes, false, true);
    try {
      return work.call();
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }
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
