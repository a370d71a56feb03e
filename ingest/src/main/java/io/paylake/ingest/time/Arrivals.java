package io.paylake.ingest.time;

import io.paylake.common.Times;
import io.paylake.ingest.evidence.Span;
import java.util.ArrayList;
import java.util.List;

/** Counts a partition's records by event time, in a few spans that widen as the times spread. */
final class Arrivals {
  private static final int MOST_SPANS = 32;
  private static final int FIRST_SHIFT = 13;

  private final List<Cell> cells = new ArrayList<>();
  private Cell current = new Cell();
  private int shift = FIRST_SHIFT;
  private long newest = Times.NONE;
  private long longestPause;

  private static final class Cell {
    long count;
    long oldest = Long.MAX_VALUE;
    long newest = Times.NONE;

    void add(long records, long from, long to) {
      count += records;
      oldest = Math.min(oldest, from);
      newest = Math.max(newest, to);
    }
  }

  void add(long time) {
    if (current.oldest >> shift != time >> shift) {
      while (cells.size() >= MOST_SPANS) {
        widen();
      }
      current = cellOf(time);
    }
    current.add(1, time, time);
    if (time > newest) {
      longestPause = newest == Times.NONE ? 0 : Math.max(longestPause, time - newest);
      newest = time;
    }
  }

  private Cell cellOf(long time) {
    for (int index = cells.size() - 1; index >= 0; index--) {
      if (cells.get(index).oldest >> shift == time >> shift) {
        return cells.get(index);
      }
    }
    cells.add(new Cell());
    return cells.get(cells.size() - 1);
  }

  private void widen() {
    List<Cell> narrow = List.copyOf(cells);
    cells.clear();
    shift++;
    narrow.forEach(cell -> cellOf(cell.oldest).add(cell.count, cell.oldest, cell.newest));
  }

  /** Returns the longest time without a record, between those that {@link #take} would give. */
  long longestPause() {
    return longestPause;
  }

  /** Returns the records since the last call. */
  List<Span> take() {
    if (cells.isEmpty()) {
      return List.of();
    }
    List<Span> spans = new ArrayList<>(cells.size());
    cells.forEach(cell -> spans.add(new Span(cell.count, cell.oldest, cell.newest)));
    cells.clear();
    current = new Cell();
    shift = FIRST_SHIFT;
    newest = Times.NONE;
    longestPause = 0;
    return spans;
  }
}
