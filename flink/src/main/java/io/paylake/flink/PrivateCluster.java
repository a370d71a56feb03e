package io.paylake.flink;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.runtime.blob.BlobServer;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponent;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;
import org.apache.flink.runtime.security.token.DelegationTokenManager;
import org.apache.flink.runtime.webmonitor.retriever.MetricQueryServiceRetriever;

/**
 * A Flink in this process that other users of the machine cannot command. Its RPC and its shuffles
 * use no socket, its REST port is behind {@link RestGuard}, and its BLOB port is closed.
 */
public final class PrivateCluster extends MiniCluster {
  private static final int SECRET_BYTES = 16;

  private final String secret;

  public PrivateCluster(Configuration options, int slots) {
    this(options, slots, newSecret());
  }

  private PrivateCluster(Configuration options, int slots, String secret) {
    super(withSecret(options, slots, secret));
    this.secret = secret;
  }

  private static String newSecret() {
    byte[] bytes = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static MiniClusterConfiguration withSecret(
      Configuration options, int slots, String secret) {
    var guarded = new Configuration(options);
    guarded.setString(RestGuard.SECRET, secret);
    return new MiniClusterConfiguration.Builder()
        .setConfiguration(guarded)
        .setRpcServiceSharing(RpcServiceSharing.SHARED)
        .setNumTaskManagers(1)
        .setNumSlotsPerTaskManager(slots)
        .build();
  }

  /** Returns the address of the web UI and the REST API. Whoever has it controls the jobs. */
  public String secretAddress() {
    return address() + "/" + secret + "/";
  }

  public String address() {
    return getRestAddress().join().toString();
  }

  public LocalJob submit(JobPlan plan) throws ExecutionException, InterruptedException {
    JobID id = submitJob(plan.jobGraph()).get().getJobID();
    return new LocalJob(this, id, requestJobResult(id).thenApply(JobEnd::new));
  }

  /** Returns a job's state with the history of its failures. */
  CompletableFuture<ExecutionGraphInfo> describe(JobID job) {
    Duration timeout = getConfiguration().get(RpcOptions.ASK_TIMEOUT_DURATION);
    return getDispatcherGatewayFuture()
        .thenCompose(dispatcher -> dispatcher.requestExecutionGraphInfo(job, timeout));
  }

  /**
   * Closes the BLOB server's socket before any job exists. The server still stores what the
   * JobManager hands it, and the TaskManager reads that from the folder that they share.
   */
  @Override
  protected Collection<? extends DispatcherResourceManagerComponent>
      createDispatcherResourceManagerComponents(
          Configuration options,
          RpcServiceFactory rpc,
          BlobServer blobs,
          HeartbeatServices heartbeats,
          DelegationTokenManager tokens,
          MetricRegistry metrics,
          MetricQueryServiceRetriever metricQueries,
          FatalErrorHandler fatalErrors)
          throws Exception {
    blobs.close();
    return super.createDispatcherResourceManagerComponents(
        options, rpc, blobs, heartbeats, tokens, metrics, metricQueries, fatalErrors);
  }
}
