package io.paylake.reconcile.job;

import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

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

  /** Returns a table's current files that may hold matching rows in some hours. */
  static List<StoredFile> within(TypedTable<?> table, TimeRanges hours, Expression filter) {
    if (hours.isEmpty()) {
      return List.of();
    }
    var span =
        TypedTable.between(table.layout().timeColumn(), hours.span().start(), hours.span().end());
    return table.files(Expressions.and(filter, span)).stream()
        .map(file -> of(table, file))
        .filter(file -> file.overlaps(hours))
        .toList();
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
