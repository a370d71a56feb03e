package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.flink.FlinkContext;
import io.paylake.flink.FlinkLine;
import io.paylake.flink.FlinkRest;
import io.paylake.flink.JobJar;
import io.paylake.flink.RestGuard;
import io.paylake.flink.RestJob;
import io.paylake.join.Launch;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;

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
  private final FlinkRest rest;

  private RemoteCluster(URI address, FlinkRest rest) {
    this.address = address;
    this.rest = rest;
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
    return new RemoteCluster(address, new FlinkRest(address.toString(), connection, patience));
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
    return find(status -> !status.isGloballyTerminalState(), Launch.WAREHOUSE, warehouseId);
  }

  /** Returns the job of a submission, if it has failed for good. */
  Optional<RemoteJob> findFailed(String token) throws InterruptedException {
    return find(JobStatus.FAILED::equals, Launch.SUBMISSION, token);
  }

  private Optional<RemoteJob> find(Predicate<JobStatus> state, String parameter, String value)
      throws InterruptedException {
    for (Map.Entry<JobID, JobStatus> listed : rest.jobs().entrySet()) {
      if (state.test(listed.getValue())) {
        RestJob job = rest.job(listed.getKey());
        Map<String, String> parameters = job.parameters();
        if (value.equals(parameters.get(parameter))) {
          return Optional.of(
              new RemoteJob(
                  job,
                  parameters.getOrDefault(Launch.FOLDER, ""),
                  parameters.getOrDefault(Launch.SUBMISSION, "")));
        }
      }
    }
    return Optional.empty();
  }

  public RemoteJob job(ClusterStream.Started started) {
    Launch launch = started.launch();
    return new RemoteJob(rest.job(started.id()), launch.folder(), launch.submission().token());
  }

  /** Throws unless the cluster answers. */
  void ping() throws InterruptedException {
    rest.jobs();
  }

  /** Does work whose jobs go to this cluster, with the job jar. */
  <T> T submitting(Work<T> work) throws Exception {
    if (rest.line() != FlinkLine.current()) {
      throw new OtherFlinkLine();
    }
    try (JobJar jar = JobJar.open()) {
      FlinkContext context = rest.context(INHERITED, jar.urls());
      return context.call(() -> work.doIn(context));
    }
  }

  interface Work<T> {
    T doIn(FlinkContext context) throws Exception;
  }

  @Override
  public void close() {
    rest.close();
  }
}
