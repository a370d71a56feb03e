package io.paylake.reconcile.job;

import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** The snapshots that a run reads, against which its commits are validated. */
final class PinnedSnapshots {
  private final Map<TableName, @Nullable Snapshot> snapshots = new EnumMap<>(TableName.class);
  private final Map<String, DataFile> byLocation = new HashMap<>();

  /** Pins a table as it is now, and returns its files that may hold matching rows. */
  <T> PinnedTable<T> pin(TypedTable<T> table, Expression filter) {
    Snapshot snapshot = table.refresh().iceberg().currentSnapshot();
    snapshots.put(table.name(), snapshot);
    List<DataFile> files = table.files(snapshot, filter);
    files.forEach(file -> byLocation.put(file.location(), file.copyWithoutStats()));
    return new PinnedTable<>(
        table,
        files.stream()
            .map(file -> StoredFile.of(table, file))
            .sorted(Comparator.comparingLong(file -> file.times().start()))
            .toList());
  }

  /** Returns the pinned snapshot, or null if the table was empty. */
  @Nullable Snapshot snapshot(TableName table) {
    return snapshots.get(table);
  }

  DataFile dataFile(String location) {
    return Objects.requireNonNull(byLocation.get(location), location);
  }
}
