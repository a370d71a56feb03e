package io.paylake.warehouse.upkeep;

import io.paylake.warehouse.TypedTable;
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

  /** Returns the number of snapshots that expired. */
  public static long run(TypedTable<?> table) {
    Table iceberg = table.refresh().iceberg();
    // A manifest keeps the entries of removed files, with their columns' bounds.
    table.newCommit().commit(guarded -> guarded.rewriteManifests().clusterBy(file -> 0));
    long before = StreamSupport.stream(iceberg.snapshots().spliterator(), false).count();
    SnapshotExpiry.expireOlderThan(Long.MAX_VALUE, iceberg);
    new OrphanFiles(Long.MAX_VALUE).remove(iceberg);
    return before - 1;
  }
}
