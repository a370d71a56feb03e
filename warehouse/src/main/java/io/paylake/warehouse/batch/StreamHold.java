package io.paylake.warehouse.batch;

import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamRefusedException;
import java.util.Map;
import org.apache.iceberg.util.PropertyUtil;

/** Keeps the stream from starting while a repair changes what the stream depends on. */
public final class StreamHold {
  /** The number of the last run that held the stream. */
  private static final String PROPERTY = "paylake.stream-held-by";

  private StreamHold() {}

  /** Holds the stream until the run ends or, if it dies between its commits, is rolled back. */
  public static void take(Warehouse warehouse, BatchLock lock) {
    lock.newCommit(warehouse.corrections()).set(PROPERTY, "" + lock.run().number()).commit();
  }

  /**
   * Returns the number of the last run that held the stream, and refuses if that one still does.
   */
  public static long requireReleased(Warehouse warehouse) {
    RunId unfinished = Rollback.unfinished(warehouse);
    Map<String, String> properties = warehouse.corrections().iceberg().properties();
    var last = new RunId(PropertyUtil.propertyAsLong(properties, PROPERTY, 0));
    if (last.equals(BatchLock.holder(properties, System.currentTimeMillis()))) {
      throw new StreamRefusedException(
          "%s is repairing the warehouse in %s. Start the stream when it has ended."
              .formatted(last, warehouse.describe()));
    }
    if (unfinished != null && unfinished.number() <= last.number()) {
      throw new StreamRefusedException(
          "The repair in %s did not finish. Run its command again, or \"paylake reconcile\", and then start the stream."
              .formatted(last));
    }
    return last.number();
  }

  /** Refuses a job that was planned before a repair, as one that waited for its cluster may be. */
  public static void requireNoneSince(long planned, Warehouse warehouse) {
    if (requireReleased(warehouse) != planned) {
      throw new StreamRefusedException(
          "The warehouse was repaired while the stream was starting. Start it again.");
    }
  }
}
