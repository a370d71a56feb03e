package io.paylake.reconcile.job;

import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The deferred updates that lost to a stored row. They are counted and leave {@code late_records},
 * where they would soon outnumber the orders.
 *
 * @param rowsByFile by a file's location, the numbers of its rows, from zero
 */
record SupersededUpdates(Map<String, BitSet> rowsByFile) implements Serializable {

  /** Reads a file's other rows. */
  void readOthers(TypedTable<LateRow> table, StoredFile file, Consumer<LateRow> rows) {
    BitSet dropped = rowsByFile.getOrDefault(file.location(), new BitSet());
    if (dropped.cardinality() < file.rows()) {
      file.read(table, Selection.ALL.without(dropped), rows);
    }
  }

  /** Adds to the job's output the removal of the updates from the files that the job left alone. */
  BatchOutput removeFrom(PinnedTable<LateRow> pending, BatchOutput job) {
    Set<String> rewritten = Set.copyOf(job.removed(TableName.LATE_RECORDS));
    List<TaskResult> results = new ArrayList<>(job.results());
    try (RowWriter<LateRow> writer = pending.table().newWriter()) {
      for (StoredFile file : pending.files()) {
        if (rowsByFile.containsKey(file.location()) && !rewritten.contains(file.location())) {
          readOthers(pending.table(), file, writer::write);
          results.add(new TaskResult.RemovedFile(TableName.LATE_RECORDS, file.location()));
        }
      }
      results.add(
          new TaskResult.AddedFile(
              TableName.LATE_RECORDS, pending.table().toBytes(writer.complete())));
    }
    return new BatchOutput(results);
  }
}
