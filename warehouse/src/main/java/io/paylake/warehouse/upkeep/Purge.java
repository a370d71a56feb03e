package io.paylake.warehouse.upkeep;

import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;

/**
 * Deletes everything of a table but its current rows. Nothing else may be writing the table, or
 * have files to commit to it.
 */
public final class Purge {
  private Purge() {}

  /** Says why a purge would leave something behind and what to do, or returns null. */
  public static @Nullable String obstacle(Table table) {
    if (!OrphanFiles.mayDeleteFiles(table)) {
      return "its property gc.enabled is false. Set it to true";
    }
    if (table.refs().size() > 1) {
      return "its tags or branches keep them. Drop those";
    }
    return table.io() instanceof SupportsPrefixOperations
        ? null
        : "the catalog's FileIO cannot list files. Set io-impl to one that can";
  }

  /** Purges a table that no batch lock covers, as the target of a copy. */
  public static long run(TypedTable<?> table) {
    return run(table, TypedTable::newCommit);
  }

  /**
   * Returns the number of snapshots that expired. Each step must pass the guards of the given
   * commits.
   */
  public static long run(TypedTable<?> table, Function<TypedTable<?>, GuardedCommit> commits) {
    Table iceberg = table.refresh().iceberg();
    // A manifest keeps the entries of removed files, with their columns' bounds.
    commits.apply(table).commit(guarded -> guarded.rewriteManifests().clusterBy(file -> 0));
    long before = StreamSupport.stream(iceberg.snapshots().spliterator(), false).count();
    SnapshotExpiry.expireOlderThan(Long.MAX_VALUE, commits.apply(table).guardedTable());
    new OrphanFiles(Long.MAX_VALUE).remove(iceberg, commits.apply(table));
    return before - 1;
  }
}
