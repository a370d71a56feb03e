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
  private final StagedChanges staged;

  PinnedSnapshots(StagedChanges staged) {
    this.staged = staged;
  }

  /**
   * Returns the files that may hold matching rows, staged changes included. The first call pins the
   * table.
   */
  List<DataFile> files(TypedTable<?> table, Expression filter) {
    if (!snapshots.containsKey(table.name())) {
      snapshots.put(table.name(), table.refresh().iceberg().currentSnapshot());
    }
    return staged.files(table, snapshots.get(table.name()), filter);
  }

  /** Like that, but gives what a task needs of the files. */
  <T> PinnedTable<T> pin(TypedTable<T> table, Expression filter) {
    List<DataFile> files = files(table, filter);
    files.forEach(file -> byLocation.put(file.location(), file.copyWithoutStats()));
    return new PinnedTable<>(
        table,
        files.stream()
            .map(file -> StoredFile.of(table, file))
            .sorted(Comparator.comparingLong(file -> file.times().start()))
            .toList());
  }

  /** Returns the pinned snapshot, or null if the table was empty. */
  @Nullable Snapshot snapshot(TypedTable<?> table) {
    return snapshots.containsKey(table.name()) ? snapshots.get(table.name()) : staged.base(table);
  }

  DataFile dataFile(String location) {
    return Objects.requireNonNull(byLocation.get(location), location);
  }
}
