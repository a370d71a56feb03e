package io.paylake.cluster;

import io.paylake.common.config.Config;
import io.paylake.join.FlinkSettings;
import io.paylake.join.Launch;
import io.paylake.join.start.OtherStreams;
import io.paylake.join.start.StartPoint;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.Lease;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.stream.Submission;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Starts the stream on a cluster. */
public record ClusterStream(
    Config config, StartPoint.Request request, boolean acceptGap, Consumer<String> notice) {
  private static final String PLACE = "cluster:";

  /** The options that say where a job goes, which the configuration sets for an embedded Flink. */
  private static final String ROUTE = "rest\\..*|execution\\.target|pipeline\\.jars";

  /** A job that the cluster has taken. */
  public record Started(Launch launch, JobID id) {}

  /** Returns whether a lease is that of a job on a cluster, rather than of an embedded run. */
  public static boolean holds(Lease lease) {
    return lease.place().startsWith(PLACE);
  }

  /** Returns a place that no lease has, for a caller who cannot tell that no stream runs. */
  static String unknownPlace() {
    return PLACE + UUID.randomUUID();
  }

  /** Submits the job through a cluster's REST address. */
  public Started submit(RemoteCluster cluster) throws Exception {
    SharedStorage.requireSharedCatalog(config);
    try (JobJar jar = JobJar.open()) {
      FlinkContext context = cluster.context(jar);
      String place = vacantPlace(cluster);
      return RemoteCluster.within(
          context, () -> submit(context, place, cluster.address().toString()));
    }
  }

  /** A lease from this cluster need not be waited out, since the cluster can be asked. */
  private String vacantPlace(RemoteCluster cluster) throws InterruptedException {
    String address = cluster.address().toString();
    try (Warehouse warehouse = openAsItIs()) {
      if (cluster.find(StreamStatus.idOf(warehouse)).isPresent()) {
        throw OtherStreams.alreadyRunning(warehouse, " from the cluster at " + address);
      }
      Lease lease = StreamStatus.read(warehouse).lease();
      boolean here = lease != null && holds(lease) && lease.webAddress().equals(address);
      return lease != null && here ? lease.place() : unknownPlace();
    }
  }

  /** A second stream must be turned away before its settings can change the first one's tables. */
  private Warehouse openAsItIs() {
    return Warehouse.find(config).orElseGet(() -> Warehouse.openForWriting(config));
  }

  /** Submits the job from within the context. No stream may be running in {@code place}. */
  Started submit(FlinkContext context, String place, String webAddress) throws Exception {
    SharedStorage.requireSharedCatalog(config);
    Configuration checked = FlinkSettings.check(config, context.options());
    context.options().toMap().entrySet().stream()
        .filter(option -> option.getKey().matches(ROUTE))
        .forEach(option -> checked.setString(option.getKey(), option.getValue()));
    // A savepoint needs no wait: it is refused if any stream has committed since.
    if (request.from() == null) {
      try (Warehouse warehouse = openAsItIs()) {
        OtherStreams.awaitEnd(warehouse, place, notice);
      }
    }
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      var submission = Submission.of(place, webAddress, config.checkpoints().intervalMillis());
      Launch launch = Launch.prepare(config, warehouse, checked, request, acceptGap, submission);
      SharedStorage.guard(launch, warehouse);
      var env = StreamExecutionEnvironment.getExecutionEnvironment(launch.options());
      JobID id = env.executeAsync(launch.graph(env)).getJobID();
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
