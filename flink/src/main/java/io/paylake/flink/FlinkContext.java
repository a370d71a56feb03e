package io.paylake.flink;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.client.deployment.application.executors.EmbeddedExecutor;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * The cluster to which this thread's jobs go.
 *
 * @param options the cluster's, with those of the submission over them
 */
public record FlinkContext(Configuration options) {
  /** What the Kubernetes operator gives as the savepoint when it means the last checkpoint. */
  private static final String LAST_STATE = "KUBERNETES_OPERATOR_LAST_STATE";

  /** As in the configuration file of Flink's distribution. */
  private static final MemorySize STOCK_TASK_MANAGER = MemorySize.ofMebiBytes(1728);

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
   * Flink recovers it before it runs the application. High availability leads to the REST address.
   */
  public boolean hasRecoveredJob() throws Exception {
    if (!isApplication() || !isHighlyAvailable()) {
      return false;
    }
    try (var rest = new FlinkRest(webAddress(), options, Duration.ofMinutes(5))) {
      return !rest.jobs().isEmpty();
    }
  }

  /** Does work whose jobs go to this context, as they do under {@code flink run}. */
  public <T> T call(Callable<T> work) throws Exception {
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(),
        options,
        FlinkContext.class.getClassLoader(),
        false,
        true);
    try {
      return work.call();
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }
  }

  /** Loads the file systems in {@code FLINK_PLUGINS_DIR}, as a cluster's processes do. */
  public void loadPlugins() {
    FileSystem.initialize(options, PluginUtils.createPluginManagerFromRootFolder(options));
  }

  public long heapBytesPerSlot() {
    var sizes = new Configuration(options);
    if (!sizes.contains(TaskManagerOptions.TOTAL_PROCESS_MEMORY)
        && !sizes.contains(TaskManagerOptions.TOTAL_FLINK_MEMORY)
        && !(sizes.contains(TaskManagerOptions.TASK_HEAP_MEMORY)
            && sizes.contains(TaskManagerOptions.MANAGED_MEMORY_SIZE))) {
      sizes.set(TaskManagerOptions.TOTAL_PROCESS_MEMORY, STOCK_TASK_MANAGER);
    }
    long heap = TaskExecutorProcessUtils.processSpecFromConfig(sizes).getTaskHeapSize().getBytes();
    return heap / sizes.get(TaskManagerOptions.NUM_TASK_SLOTS);
  }

  /** Flink fails an application that has run no job, as on a night with nothing to correct. */
  public void runEmptyJob() throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setRuntimeMode(RuntimeExecutionMode.BATCH).setParallelism(1);
    env.fromData(0).sinkTo(new DiscardingSink<>());
    env.executeAsync("paylake reconcile: done");
  }
}
