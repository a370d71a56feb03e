package io.paylake.reconcile.job;

import io.paylake.warehouse.ForeignChanges;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Selection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.jspecify.annotations.Nullable;

/**
 * Files that a repair has added to the tables or taken from them, before the job and without
 * committing. The job sees the tables with these changes, and they are committed with its own.
 * Closing deletes the files that no commit was given.
 */
public final class StagedChanges implements AutoCloseable {
  private final Map<TableName, Change> changes = new ConcurrentHashMap<>();

  private record Change(
      TypedTable<?> table,
      @Nullable Snapshot base,
      Map<String, DataFile> added,
      Map<String, DataFile> removed) {}

  private Change of(TypedTable<?> table) {
    return changes.computeIfAbsent(
        table.name(),
        name ->
            new Change(
                table,
                table.refresh().iceberg().currentSnapshot(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>()));
  }

  /**
   * Returns the files that may hold matching rows, of the table as it was when it was first named
   * here and with the changes since.
   */
  public List<DataFile> files(TypedTable<?> table, Expression filter) {
    return files(table, of(table).base, filter);
  }

  List<DataFile> files(TypedTable<?> table, @Nullable Snapshot snapshot, Expression filter) {
    List<DataFile> files = table.files(snapshot, filter);
    new ForeignChanges(table).requireRewritable(files);
    Change change = changes.get(table.name());
    if (change != null) {
      files.removeIf(file -> change.removed.containsKey(file.location()));
      change.added.values().stream()
          .filter(new InclusiveMetricsEvaluator(table.iceberg().schema(), filter)::eval)
          .forEach(files::add);
    }
    return files;
  }

  public void add(TypedTable<?> table, List<DataFile> files) {
    files.forEach(file -> of(table).added.put(file.location(), file));
  }

  public void remove(TypedTable<?> table, DataFile file) {
    if (of(table).added.remove(file.location()) == null) {
      of(table).removed.put(file.location(), file);
    } else {
      table.iceberg().io().deleteFile(file.location());
    }
  }

  /**
   * Writes files anew, on every core, with each row as a function makes it or, for null, without
   * it. A file in which nothing changes stays.
   */
  public <T> void rewrite(
      TypedTable<T> table, List<DataFile> files, Function<T, @Nullable T> change) {
    Workers.forEach(
        files,
        file -> {
          try (RowWriter<T> writer = table.newWriter()) {
            var changed = new AtomicBoolean();
            table.read(
                file,
                Selection.ALL,
                row -> {
                  T after = change.apply(row);
                  changed.compareAndSet(false, !row.equals(after));
                  if (after != null) {
                    writer.write(after);
                  }
                });
            if (changed.get()) {
              add(table, writer.complete());
              remove(table, file);
            }
          }
        });
  }

  /** Hands the files to add over to a commit, whose outcome may stay unknown. */
  List<DataFile> takeAdded(TypedTable<?> table) {
    List<DataFile> files = List.copyOf(of(table).added.values());
    of(table).added.clear();
    return files;
  }

  boolean changes(TypedTable<?> table) {
    return !of(table).added.isEmpty() || !of(table).removed.isEmpty();
  }

  List<DataFile> removed(TypedTable<?> table) {
    return List.copyOf(of(table).removed.values());
  }

  @Nullable Snapshot base(TypedTable<?> table) {
    return of(table).base;
  }

  /** Returns the staged file at a location, if it is one. */
  @Nullable DataFile added(TypedTable<?> table, String location) {
    return of(table).added.get(location);
  }

  /** Takes all changes back. */
  public void discard() {
    changes
        .values()
        .forEach(change -> change.added.keySet().forEach(change.table.iceberg().io()::deleteFile));
    changes.clear();
  }

  @Override
  public void close() {
    discard();
  }
}
