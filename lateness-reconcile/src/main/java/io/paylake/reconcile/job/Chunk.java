package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.Selection;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Consecutive hours that are judged together. Where even the shortest chunk has too many rows for
 * memory, it is read several times, for one part of the order ids each time.
 */
record Chunk(Range hours, int parts, int rowsPerPart) {
  static final long POSITIONS_IN_PART = 1 << 16;

  /** Spreads order ids evenly over the positions of all parts. */
  long positionOf(String orderId) {
    int hash = HashCommon.murmurHash3(orderId.hashCode());
    return (Integer.toUnsignedLong(hash) * parts) >>> 16;
  }

  /** Cuts a range by its true numbers of rows, which a file's statistics cannot give. */
  static List<Chunk> cut(Plan plan, Range range, RoutedRecords routed) {
    var rows = new RowCounts(plan, range, routed.counts());
    ReadMargins margins = plan.margins();
    // Margins are read again for each chunk, so a chunk is at least as long as they are.
    long step = Times.hourOf(margins.before() + margins.after() + Times.HOUR - 1);
    long budget = plan.sizing().chunkRows();
    List<Chunk> chunks = new ArrayList<>();
    for (long start = range.start(); start < range.end(); ) {
      long end = Math.min(range.end(), start + step);
      while (end < range.end() && rows.readFor(new Range(start, end + Times.HOUR)) <= budget) {
        end += Times.HOUR;
      }
      var hours = new Range(start, end);
      int parts = (int) (1 + rows.readFor(hours) / (budget + 1));
      chunks.add(new Chunk(hours, parts, (int) (rows.readFor(hours) / parts)));
      start = end;
    }
    return chunks;
  }

  /** Running totals of rows by hour. A margin counts in proportion to its length. */
  private static final class RowCounts {
    private final ReadMargins margins;
    private final long firstHour;
    private final long[] before;

    RowCounts(Plan plan, Range range, Map<Long, Long> routed) {
      this.margins = plan.margins();
      Range read = margins.readFor(Input.PAYMENTS, range);
      this.firstHour = Times.hourOf(read.start());
      this.before = new long[(int) read.hours().count() + 2];
      read.hours().forEach(hour -> add(hour, routed.getOrDefault(hour, 0L)));
      count(plan.orders(), range);
      count(plan.payments(), read);
      count(plan.failedPayments(), read);
      Arrays.parallelPrefix(before, Long::sum);
    }

    long readFor(Range hours) {
      Range read = margins.readFor(Input.PAYMENTS, hours);
      return rowsBefore(read.end()) - rowsBefore(read.start());
    }

    private long rowsBefore(long time) {
      int index = (int) ((time - firstHour) / Times.HOUR);
      long within = time - Times.hourOf(time);
      return before[index] + (before[index + 1] - before[index]) * within / Times.HOUR;
    }

    private <T> void count(PinnedTable<T> pinned, Range range) {
      var layout = pinned.table().layout();
      var times = Selection.between(range.start(), range.end()).only(layout.timeColumn());
      for (StoredFile file : pinned.filesIn(range.start(), range.end())) {
        if (file.times().hours().count() == 1) {
          add(file.times().start(), file.rows());
        } else {
          file.read(pinned.table(), times, row -> add(layout.time(row), 1));
        }
      }
    }

    private void add(long time, long rows) {
      before[(int) ((time - firstHour) / Times.HOUR) + 1] += rows;
    }
  }
}
