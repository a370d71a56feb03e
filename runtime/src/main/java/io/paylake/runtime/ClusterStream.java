package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.flink.FlinkContext;
import io.paylake.join.FlinkSettings;
import io.paylake.join.Launch;
import io.paylake.join.start.OtherStreams;
import io.paylake.join.start.RunOptions;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamHeartbeat;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.Submission;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Starts the stream on a cluster. */
public record ClusterStream(Config config, RunOptions request, Consumer<String> notice) {
  private static final String LOCK_ID_PREFIX = "cluster:";

  /** The options that say where a job goes, which the configuration sets for an embedded Flink. */
  private static final String ROUTE =
      "rest\\..*|security\\.ssl\\..*|execution\\.target|pipeline\\.jars";

  /** A job that the cluster has taken. */
  public record Started(Launch launch, JobID id) {}

  /** Returns whether a heartbeat is that of a job on a cluster, rather than of an embedded run. */
  public static boolean holds(StreamHeartbeat heartbeat) {
    return heartbeat.lockId().startsWith(LOCK_ID_PREFIX);
  }

  /** Returns a lock id that no heartbeat has, for a caller who cannot tell that no stream runs. */
  public static String unknownLockId() {
    return LOCK_ID_PREFIX + UUID.randomUUID();
  }

  /** Submits the job through a cluster's REST address. */
  public Started submit(RemoteCluster cluster) throws Exception {
    SharedStorage.requireSharedCatalog(config);
    return cluster.submitting(
        context -> submit(context, vacantLockId(cluster), cluster.address().toString()));
  }

  /** A heartbeat from this cluster need not be waited out, since the cluster can be asked. */
  private String vacantLockId(RemoteCluster cluster) throws InterruptedException {
    String address = cluster.address().toString();
    try (Warehouse warehouse = Warehouse.openOrCreate(config)) {
      if (cluster.find(StreamStatus.idOf(warehouse)).isPresent()) {
        throw OtherStreams.alreadyRunning(warehouse, " from the cluster at " + address);
      }
      StreamHeartbeat heartbeat = StreamStatus.read(warehouse).heartbeat();
      boolean here =
          heartbeat != null && holds(heartbeat) && heartbeat.webAddress().equals(address);
      return heartbeat != null && here ? heartbeat.lockId() : unknownLockId();
    }
  }

  /** Submits the job from within the context. No stream may be running in {@code lockId}. */
  public Started submit(FlinkContext context, String lockId, String webAddress) throws Exception {
    SharedStorage.requireSharedCatalog(config);
    Configuration checked = FlinkSettings.check(config, context.options());
    context.options().toMap().entrySet().stream()
        .filter(option -> option.getKey().matches(ROUTE))
        .forEach(option -> checked.setString(option.getKey(), option.getValue()));
    // A savepoint needs no wait: it is refused if any stream has committed since.
    if (request.from() == null) {
      try (Warehouse warehouse = Warehouse.openOrCreate(config)) {
        OtherStreams.awaitEnd(warehouse, lockId, notice);
      }
    }
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      var submission = Submission.of(lockId, webAddress, config.checkpoints().intervalMillis());
      Launch launch = Launch.prepare(config, warehouse, checked, request, submission);
      SharedStorage.guard(launch, warehouse);
      var env = StreamExecutionEnvironment.getExecutionEnvironment(launch.options());
      JobID id = launch.plan(env).submit();
      notice.accept(
          "Job %s streams into %s, starting from %s."
              .formatted(
                  id,
                  warehouse.describe(),
                  Objects.requireNonNullElse(launch.job().start().restoreFrom(), "no state")));
      return new Started(launch, id);
    }
  }
}
