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
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Opens the tables without the commits of a batch run that is under way or has died. */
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
        for (TableName name : TableName.values()) {
          database.define(
              name.label(), name, filesBefore(RunId.parse(run), database.pinned(), name));
        }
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

  /** Records that the run queued go too: they are pending, and in none of the stream's counts. */
  private static List<DataFile> filesBefore(RunId run, WarehouseSnapshot pinned, TableName name) {
    var table = pinned.table(name).iceberg();
    Map<String, DataFile> files = new HashMap<>();
    pinned.files(name, Expressions.alwaysTrue()).forEach(file -> files.put(file.location(), file));
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      String maker = snapshot.summary().get(RunId.SUMMARY);
      if (maker != null && RunId.parse(maker).number() >= run.number()) {
        var changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        changes.addedDataFiles().forEach(file -> files.remove(file.location()));
        changes.removedDataFiles().forEach(file -> files.put(file.location(), file));
      }
    }
    return new ArrayList<>(files.values());
  }
}
