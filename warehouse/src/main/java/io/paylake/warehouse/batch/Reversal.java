package io.paylake.warehouse.batch;

import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.LostFile;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.views.History;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;

/**
 * What takes some snapshots of one table back. It is worked out and checked before any table is
 * changed.
 */
final class Reversal {
  private final TypedTable<?> table;
  private final Function<String, Rollback.Refusal> refusal;
  private final Map<String, DataFile> toRemove = new HashMap<>();
  private final Map<String, DataFile> toRestore = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();

  /**
   * Takes the snapshots newest first.
   *
   * @param refusal makes the error from a reason why they cannot be taken back
   */
  Reversal(
      TypedTable<?> table, List<Snapshot> snapshots, Function<String, Rollback.Refusal> refusal) {
    this.table = table;
    this.refusal = refusal;
    for (Snapshot snapshot : snapshots) {
      properties.putAll(GuardedCommit.formerProperties(snapshot));
      var changes = SnapshotChanges.builderFor(table.iceberg()).snapshot(snapshot).build();
      changes.addedDataFiles().forEach(file -> move(file, toRestore, toRemove));
      removedBy(snapshot, changes).forEach(file -> move(file, toRemove, toRestore));
    }
    for (DataFile file : toRestore.values()) {
      LostFile.bySize(table, file)
          .ifPresent(
              lost -> {
                throw refusal.apply(
                    "its earlier file %s %s. Put that back from a backup"
                        .formatted(file.location(), lost.fault()));
              });
    }
    if (!toRemove.isEmpty()) {
      List<DataFile> current =
          table.files(table.iceberg().currentSnapshot(), Expressions.alwaysTrue());
      if (current.stream().filter(file -> toRemove.containsKey(file.location())).count()
          < toRemove.size()) {
        throw changedByAnother();
      }
    }
  }

  void commit(BatchLock lock) {
    if (toRemove.isEmpty() && toRestore.isEmpty()) {
      return;
    }
    List<DataFile> copies = toRestore.values().parallelStream().map(this::copyOf).toList();
    GuardedCommit commit = lock.newCommit(table);
    properties.forEach(commit::setReversibly);
    try {
      commit.commit(
          guarded -> {
            OverwriteFiles overwrite =
                guarded
                    .newOverwrite()
                    .validateFromSnapshot(guarded.currentSnapshot().snapshotId())
                    .validateNoConflictingDeletes();
            toRemove.values().forEach(overwrite::deleteFile);
            copies.forEach(overwrite::addFile);
            return overwrite;
          });
    } catch (ValidationException e) {
      throw changedByAnother();
    }
  }

  /**
   * When a snapshot expires, Iceberg by default deletes the files that it removed, even one that a
   * later snapshot has put back. So that gets a new name.
   */
  private DataFile copyOf(DataFile file) {
    Table iceberg = table.iceberg();
    String location =
        file.location().substring(0, file.location().lastIndexOf('/') + 1)
            + file.format().addExtension(UUID.randomUUID().toString());
    try (InputStream in = iceberg.io().newInputFile(file).newStream();
        OutputStream out = iceberg.io().newOutputFile(location).create()) {
      in.transferTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(iceberg.specs().get(file.specId()))
        .copy(file)
        .withPath(location)
        .build();
  }

  /** Takes the files from the parent snapshot, since the list of changes drops their statistics. */
  private List<DataFile> removedBy(Snapshot snapshot, SnapshotChanges changes) {
    Set<String> removed = new HashSet<>();
    changes.removedDataFiles().forEach(file -> removed.add(file.location()));
    if (removed.isEmpty()) {
      return List.of();
    }
    if (History.breaksOffAt(snapshot, table.iceberg())) {
      throw refusal.apply(Rollback.NO_HISTORY);
    }
    return table
        .files(table.iceberg().snapshot(snapshot.parentId()), Expressions.alwaysTrue())
        .stream()
        .filter(file -> removed.contains(file.location()))
        .toList();
  }

  private Rollback.Refusal changedByAnother() {
    return refusal.apply("another engine has changed its files in " + table.name().label());
  }

  private static void move(DataFile file, Map<String, DataFile> from, Map<String, DataFile> to) {
    if (from.remove(file.location()) == null) {
      to.put(file.location(), file);
    }
  }
}
