package io.paylake.cli.batch;

import io.paylake.cluster.ClusterReconcile;
import io.paylake.cluster.RemoteCluster;
import io.paylake.common.config.Config;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.Report;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses where the batch job runs. */
public final class Reconcilers {
  private Reconcilers() {}

  /** Does work whose job runs on the cluster at an address, or else in this process. */
  public static Report with(
      Config config, @Nullable String address, Function<Reconciler, Report> work) throws Exception {
    if (address == null) {
      return work.apply(new Reconciler(config));
    }
    try (RemoteCluster cluster = RemoteCluster.at(address, config)) {
      return ClusterReconcile.on(cluster, config, work);
    }
  }
}
