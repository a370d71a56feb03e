package io.paylake.reconcile.job;

import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;

/**
 * What a task needs to know of a data file.
 *
 * @param times the range of its table's time column
 */
record StoredFile(String location, long bytes, long rows, Range times) implements Serializable {

  static StoredFile of(TypedTable<?> table, DataFile file) {
    var times = new Range(table.firstTime(file), table.lastTime(file) + 1);
    return new StoredFile(file.location(), file.fileSizeInBytes(), file.recordCount(), times);
  }

  boolean overlaps(long from, long to) {
    return times.start() < to && times.end() > from;
  }

  boolean overlaps(TimeRanges ranges) {
    return ranges.overlaps(times.start(), times.end());
  }

  <T> void read(TypedTable<T> table, Selection selection, Consumer<? super T> rows) {
    table.read(location, bytes, selection, rows);
  }
}
