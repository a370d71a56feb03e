package io.paylake.bench.chaos;

import io.paylake.common.PaylakeException;
import java.io.IOException;
import java.util.Random;

/** Runs reconcile beside the stream, and kills it. A run that gets to its end is not a fault. */
final class ReconcileFaults {
  private static final int START_UP_MILLIS = 2_000;
  private static final int COMPUTE_MILLIS = 2_500;

  /** Long enough for the watcher to count the last process's commits, too short for a new one. */
  private static final int SETTLE_MILLIS = 500;

  /**
   * More than one run makes, so that a kill may fall in the recovery from the last, or after it.
   */
  private static final int REWRITES = 5;

  private static final int MOST_ESCAPES = 30;

  private final Stage stage;
  private final SealWatcher watcher;
  private final Random random;
  private int completedRuns;

  ReconcileFaults(Stage stage, SealWatcher watcher, Random random) {
    this.stage = stage;
    this.watcher = watcher;
    this.random = random;
  }

  void inflict(Fault fault) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < MOST_ESCAPES; attempt++) {
      Child reconcile = stage.start("reconcile");
      if (runsUntilDue(reconcile, fault) && reconcile.kill()) {
        return;
      }
      completedRuns++;
    }
    throw new PaylakeException("Reconcile keeps ending before this fault: " + fault.description);
  }

  int completedRuns() {
    return completedRuns;
  }

  private boolean runsUntilDue(Child reconcile, Fault fault) throws InterruptedException {
    if (fault == Fault.KILL_STARTING_RECONCILE) {
      return reconcile.runsFor(random.nextInt(START_UP_MILLIS));
    }
    if (!reconcile.runsFor(SETTLE_MILLIS)) {
      return false;
    }
    if (fault == Fault.KILL_COMPUTING_RECONCILE) {
      // Its first commit takes the lock.
      long before = watcher.reconcileCommits.get();
      return reconcile.runsUntil(() -> watcher.reconcileCommits.get() > before)
          && reconcile.runsFor(random.nextInt(COMPUTE_MILLIS));
    }
    long due = watcher.reconcileRewrites.get() + 1 + random.nextInt(REWRITES);
    return reconcile.runsUntil(() -> watcher.reconcileRewrites.get() >= due);
  }
}
