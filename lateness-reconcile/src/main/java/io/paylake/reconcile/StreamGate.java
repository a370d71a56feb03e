package io.paylake.reconcile;

import io.paylake.warehouse.Warehouse;
import java.io.Closeable;

/** How a run that needs the stream stopped makes sure of that. */
public interface StreamGate {
  /** For a run that never needs it. */
  StreamGate NONE =
      (warehouse, why, hold) -> {
        throw new IllegalStateException(why);
      };

  /**
   * Refuses if the stream runs, and otherwise makes the commits that it still owes.
   *
   * @param why ends the sentence "Stop the stream first: "
   * @param hold marks the warehouse, so that no stream starts
   * @return what to close at the end of the run
   */
  Closeable requireStopped(Warehouse warehouse, String why, Runnable hold);
}
