package io.paylake.warehouse.upkeep;

import io.paylake.common.PaylakeException;
import io.paylake.warehouse.TypedTable;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Deletes everything of a table but its current rows. Nothing else may be writing the table, or
 * have files to commit to it.
 */
public final class Purge {
  private Purge() {}

  /** Refuses a table of which a purge would leave something behind. */
  public static void requirePossible(Table table) {
    String obstacle = null;
    if (!OrphanFiles.mayDeleteFiles(table)) {
      obstacle = "its property gc.enabled is false. Set it to true";
    } else if (table.refs().size() > 1) {
      obstacle = "its tags or branches keep them. Drop those";
    } else if (!(table.io() instanceof SupportsPrefixOperations)) {
      obstacle = "the catalog's FileIO cannot list files. Set io-impl to one that can";
    }
    if (obstacle != null) {
      throw new PaylakeException(
          "The old files of %s cannot be deleted, because %s, and run this again."
              .formatted(table.name(), obstacle));
    }
  }

  /** Returns the number of snapshots that expired. */
  public static long run(TypedTable<?> table) {
    Table iceberg = table.refresh().iceberg();
    // A manifest keeps the entries of removed files, with their columns' bounds.
    table.newCommit().commit(guarded -> guarded.rewriteManifests().clusterBy(file -> 0));
    long before = StreamSupport.stream(iceberg.snapshots().spliterator(), false).count();
    iceberg.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    new OrphanFiles(Long.MAX_VALUE).remove(iceberg);
    return before - 1;
  }
}
