package io.paylake.reconcile.job;

import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.table.Layout;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The new rows of one table in one task. Only a partition's part of a chunk that changes is kept.
 */
final class TableRewrite<T> implements AutoCloseable {
  private final BatchStage<CopyUntouchedRows.Rewritten> stage;
  private final TypedTable<T> table;

  private final RowWriter<T> writer;
  private final TimeRanges rewritten = new TimeRanges();

  TableRewrite(BatchStage<CopyUntouchedRows.Rewritten> stage, TypedTable<T> table) {
    this.stage = stage;
    this.table = table;

    this.writer = table.newWriter();
  }

  /** Notes a change at a time, before the rows of its chunk are written. */
  void changeAt(long time, Range chunk) {
    if (!rewritten.contains(time)) {
      long partition = table.partitionOf(time);
      rewritten.add(
          Math.max(chunk.start(), partition),
          Math.min(chunk.end(), partition + table.partitionMillis()));
    }
  }

  void changeAll(Range chunk) {
    rewritten.add(chunk.start(), chunk.end());
  }

  /** Takes the next stretch of a chunk's rows, or of one part's, and writes it in order of time. */
  void write(List<T> rows) {
    Layout<T> layout = table.layout();
    long[] times = rows.stream().mapToLong(layout::time).toArray();
    int[] order = IntStream.range(0, times.length).toArray();
    LongArrays.radixSortIndirect(order, times, true);
    long hour = Times.NONE;
    boolean wanted = false;
    for (int index : order) {
      if (Times.hourOf(times[index]) != hour) {
        hour = Times.hourOf(times[index]);
        wanted = !stage.plan.run().dry() && rewritten.contains(hour);
      }
      if (wanted) {
        writer.write(rows.get(index));
      }
    }
  }

  /** Ends the open files, so that rows which start again from an earlier time get new ones. */
  void endFiles() {
    stage.reportAdded(table, writer.complete());
  }

  void finish() {
    endFiles();
    rewritten
        .ranges()
        .forEach(hours -> stage.emit(new CopyUntouchedRows.Rewritten(table.name(), hours)));
  }

  @Override
  public void close() {
    writer.close();
  }
}
