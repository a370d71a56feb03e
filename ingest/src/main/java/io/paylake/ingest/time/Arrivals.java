package io.paylake.ingest.time;

import io.paylake.common.Times;
import io.paylake.ingest.evidence.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts a partition's records by event time, in spans of at most eight seconds. */
final class Arrivals {
  private static final int SHIFT = 13;

  private final NavigableMap<Long, Cell> cells = new TreeMap<>();
  private Cell current = new Cell();

  private static final class Cell {
    long count;
    long oldest = Long.MAX_VALUE;
    long newest = Times.NONE;
  }

  /** Takes a record or, with a count of zero, a marker. */
  void add(long time, int count) {
    if (current.oldest >> SHIFT != time >> SHIFT) {
      current = cells.computeIfAbsent(time >> SHIFT, number -> new Cell());
    }
    current.count += count;
    current.oldest = Math.min(current.oldest, time);
    current.newest = Math.max(current.newest, time);
  }

  /** Returns the records since the last call, oldest first. */
  List<Span> take() {
    List<Span> spans = new ArrayList<>(cells.size());
    cells.values().forEach(cell -> spans.add(new Span(cell.count, cell.oldest, cell.newest)));
    cells.clear();
    current = new Cell();
    return spans;
  }
}
