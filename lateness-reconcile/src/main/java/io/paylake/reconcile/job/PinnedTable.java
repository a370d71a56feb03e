package io.paylake.reconcile.job;

import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** The files of one snapshot that a run may read, in order of time. */
record PinnedTable<T>(TypedTable<T> table, List<StoredFile> files) implements Serializable {

  List<StoredFile> filesIn(long from, long to) {
    return files.stream().filter(file -> file.overlaps(from, to)).toList();
  }

  void read(Selection selection, Consumer<? super T> rows) {
    filesIn(selection.from(), selection.to()).forEach(file -> file.read(table, selection, rows));
  }
}
