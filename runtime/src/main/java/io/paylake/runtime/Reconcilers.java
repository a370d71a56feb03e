package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Sizing;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.jspecify.annotations.Nullable;

/** Chooses where the batch job runs. */
public final class Reconcilers {
  /** As in the configuration file of Flink's distribution. */
  private static final MemorySize STOCK_TASK_MANAGER = MemorySize.ofMebiBytes(1728);

  private Reconcilers() {}

  public static void reconcile(
      Config config,
      @Nullable String address,
      ReconcileRequest request,
      Reconciler.Listener listener)
      throws Exception {
    on(config, address, options -> new Reconciler(options, listener).reconcile(request));
  }

  /** Makes a run whose job is on the cluster at an address, or else in this process. */
  static <T> T on(Config config, @Nullable String address, Function<BatchOptions, T> run)
      throws Exception {
    if (address == null) {
      return run.apply(BatchOptions.embedded(config));
    }
    try (RemoteCluster cluster = RemoteCluster.at(address, config)) {
      SharedStorage.requireSharedCatalog(config);
      try (JobJar jar = JobJar.open()) {
        FlinkContext context = cluster.context(jar);
        return RemoteCluster.within(context, () -> run.apply(optionsOn(context, config)));
      }
    }
  }

  /** Sizes the job for a cluster. Planning and commits stay in this process. */
  public static BatchOptions optionsOn(FlinkContext context, Config config) {
    SharedStorage.requireSharedCatalog(config);
    int parallelism =
        config.flink().values().containsKey(CoreOptions.DEFAULT_PARALLELISM.key())
            ? BatchOptions.parallelism(config)
            : context.options().get(CoreOptions.DEFAULT_PARALLELISM);
    return new BatchOptions(
        config,
        Sizing.forSlots(parallelism, heapBytesPerSlot(context.options())),
        Map.of(CoreOptions.DEFAULT_PARALLELISM.key(), "" + parallelism));
  }

  private static long heapBytesPerSlot(Configuration cluster) {
    var sizes = new Configuration(cluster);
    if (!sizes.contains(TaskManagerOptions.TOTAL_PROCESS_MEMORY)
        && !sizes.contains(TaskManagerOptions.TOTAL_FLINK_MEMORY)
        && !(sizes.contains(TaskManagerOptions.TASK_HEAP_MEMORY)
            && sizes.contains(TaskManagerOptions.MANAGED_MEMORY_SIZE))) {
      sizes.set(TaskManagerOptions.TOTAL_PROCESS_MEMORY, STOCK_TASK_MANAGER);
    }
    long heap = TaskExecutorProcessUtils.processSpecFromConfig(sizes).getTaskHeapSize().getBytes();
    return heap / sizes.get(TaskManagerOptions.NUM_TASK_SLOTS);
  }
}
