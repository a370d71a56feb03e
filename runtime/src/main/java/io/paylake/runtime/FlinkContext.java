package io.paylake.runtime;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.client.deployment.application.executors.EmbeddedExecutor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The cluster to which this thread's jobs go.
 *
 * @param options the cluster's, with those of the submission over them
 */
public record FlinkContext(Configuration options) {
  /** What the Kubernetes operator gives as the savepoint when it means the last checkpoint. */
  private static final String LAST_STATE = "KUBERNETES_OPERATOR_LAST_STATE";

  public static FlinkContext current() {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    return new FlinkContext(Configuration.fromMap(env.getConfiguration().toMap()));
  }

  /** Returns whether this code runs inside the JobManager, and so again after each failover. */
  public boolean isApplication() {
    return EmbeddedExecutor.NAME.equals(options.get(DeploymentOptions.TARGET));
  }

  public boolean isHighlyAvailable() {
    return HighAvailabilityMode.isHighAvailabilityModeActivated(options);
  }

  /** Returns the savepoint that Flink was told to restore, if any. */
  public @Nullable String savepoint() {
    String path = options.get(StateRecoveryOptions.SAVEPOINT_PATH);
    return LAST_STATE.equals(path) ? null : path;
  }

  /**
   * Returns whether earlier jobs' checkpoints may be deleted. High availability may hold one that
   * it will restore in place of the one chosen, and a job with a given id shares their folder.
   */
  public boolean mayPrune() {
    return !isHighlyAvailable() && !options.contains(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID);
  }

  public String webAddress() {
    String scheme = SecurityOptions.isRestSSLEnabled(options) ? "https" : "http";
    String host = options.getOptional(RestOptions.ADDRESS).orElse("localhost");
    return scheme + "://" + host + ":" + options.get(RestOptions.PORT);
  }

  /**
   * Returns whether this JobManager has taken the application's job over from one that failed.
   * Flink tells only by how it treats a submission: it hands back the job that it has recovered,
   * and otherwise begins by giving the graph the application's job id.
   */
  public boolean hasRecoveredJob() throws Exception {
    if (!isApplication() || !isHighlyAvailable()) {
      return false;
    }
    try {
      StreamExecutionEnvironment.getExecutionEnvironment().executeAsync(new Probe());
      return true;
    } catch (NotRecovered expected) {
      return false;
    }
  }

  /** Flink fails an application that has run no job, as on a night with nothing to correct. */
  public void runEmptyJob() throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH).setParallelism(1);
    env.fromData(0).sinkTo(new DiscardingSink<>());
    env.executeAsync("paylake reconcile: done");
  }

  private static final class Probe extends StreamGraph {
    Probe() {
      super(
          new Configuration(),
          new ExecutionConfig(),
          new CheckpointConfig(),
          SavepointRestoreSettings.none());
    }

    @Override
    public void setJobId(JobID id) {
      throw new NotRecovered();
    }
  }

  private static final class NotRecovered extends RuntimeException {}
}
