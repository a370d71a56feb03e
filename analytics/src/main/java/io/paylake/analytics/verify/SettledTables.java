package io.paylake.analytics.verify;

import io.paylake.analytics.query.Database;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.batch.RunId;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;

/**
 * Opens the tables at a moment at which a batch run that is under way, or has died, can be left
 * out.
 */
final class SettledTables {
  private static final int ATTEMPTS = 10;

  private SettledTables() {}

  static Database open(Config config, List<String> notes) {
    Database database = openBetweenSteps(config);
    try {
      TypedTable<?> corrections = database.pinned().table(TableName.CORRECTIONS);
      String run = corrections.property(Rollback.UNFINISHED);
      if (corrections.property(Rollback.UNDOING) != null) {
        throw new PaylakeException(
            "The undo of %s has not finished. Wait for it, or run reconcile, which completes it."
                .formatted(run));
      }
      if (run != null) {
        if (!Rollback.isInSight(RunId.parse(run), database.pinned()::table)) {
          throw new PaylakeException(
              "%s has not finished, and the tables do not show how they were before it. Wait for it, or run reconcile."
                  .formatted(run));
        }
        notes.add(run + " has not finished, so the tables were checked as they are without it.");
      }
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Pins again if a run began or ended its commits while the tables were being loaded. */
  private static Database openBetweenSteps(Config config) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Database database = Database.open(config);
        if (stepOf(database.pinned().table(TableName.CORRECTIONS))
            .equals(stepOf(warehouse.corrections().refresh()))) {
          return database;
        }
        database.close();
      }
    }
    throw new PaylakeException("Batch runs keep changing the tables. Run verify after them.");
  }

  private static List<@Nullable String> stepOf(TypedTable<?> corrections) {
    Snapshot snapshot = corrections.iceberg().currentSnapshot();
    return Arrays.asList(
        corrections.property(Rollback.UNFINISHED),
        corrections.property(BatchLock.RECONCILED_UNTIL),
        snapshot == null ? null : snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP));
  }
}
