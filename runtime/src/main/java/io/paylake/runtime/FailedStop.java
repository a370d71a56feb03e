package io.paylake.runtime;

import io.paylake.common.config.Config;
import io.paylake.flink.TaskFailures;
import io.paylake.join.start.StoppedState;
import io.paylake.warehouse.Warehouse;

/**
 * A job that failed after its last savepoint was complete. Flink 1.20.1 does so when it sends a
 * source its alignment just as that finishes.
 */
final class FailedStop {
  private FailedStop() {}

  /**
   * Makes the commit that the job may still owe, and returns the savepoint. Throws any other
   * failure again.
   */
  static String complete(Exception failure, Config config) throws Exception {
    String savepoint = TaskFailures.savepointOfFailedStop(failure).orElseThrow(() -> failure);
    ClusterRun.loadFileSystems(config);
    try (Warehouse now = Warehouse.open(config)) {
      new StoppedState(config, now).finishCommits();
    }
    return savepoint;
  }
}
