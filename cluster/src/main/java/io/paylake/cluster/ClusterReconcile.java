package io.paylake.cluster;

import io.paylake.common.config.Config;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.plan.Sizing;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;

/** Reconcile with its batch job on a cluster. Planning and commits stay in this process. */
public final class ClusterReconcile {
  /** As in the configuration file of Flink's distribution. */
  private static final MemorySize STOCK_TASK_MANAGER = MemorySize.ofMebiBytes(1728);

  private ClusterReconcile() {}

  /** Does work with a reconciler whose job goes to a cluster's REST address. */
  public static <T> T on(RemoteCluster cluster, Config config, Function<Reconciler, T> work)
      throws Exception {
    SharedStorage.requireSharedCatalog(config);
    try (JobJar jar = JobJar.open()) {
      FlinkContext context = cluster.context(jar);
      return RemoteCluster.within(context, () -> work.apply(reconciler(config, context)));
    }
  }

  static Reconciler reconciler(Config config, FlinkContext context) {
    SharedStorage.requireSharedCatalog(config);
    int parallelism =
        config.flink().values().containsKey(CoreOptions.DEFAULT_PARALLELISM.key())
            ? BatchOptions.parallelism(config)
            : context.options().get(CoreOptions.DEFAULT_PARALLELISM);
    Sizing sizing = Sizing.forSlots(parallelism, heapBytesPerSlot(context.options()));
    return new Reconciler(
        config, Map.of(CoreOptions.DEFAULT_PARALLELISM.key(), "" + parallelism), sizing);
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
