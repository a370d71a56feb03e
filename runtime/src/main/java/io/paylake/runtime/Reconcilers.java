package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.flink.FlinkContext;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Sizing;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.configuration.CoreOptions;
import org.jspecify.annotations.Nullable;

/** Chooses where the batch job runs. */
public final class Reconcilers {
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
      return cluster.submitting(context -> run.apply(optionsOn(context, config)));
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
        Sizing.forSlots(parallelism, context.heapBytesPerSlot()),
        Map.of(CoreOptions.DEFAULT_PARALLELISM.key(), "" + parallelism));
  }
}
