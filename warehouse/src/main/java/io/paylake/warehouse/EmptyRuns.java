package io.paylake.warehouse;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Times;
import io.paylake.warehouse.table.Selection;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * The runs of over a week in which no hour has a stored or pending record. One seal covers each.
 */
final class EmptyRuns {
  private static final long LEAST_MILLIS = 7 * Times.DAY;

  private final NavigableSet<Long> hoursWithRecords = new TreeSet<>();

  /**
   * Looks at the hours from one time up to another. The last is never part of a run, so that its
   * row marks the frontier.
   */
  EmptyRuns(Warehouse warehouse, long from, long until) {
    hoursWithRecords.add(until - Times.HOUR);
    if (until - from > LEAST_MILLIS) {
      warehouse.recordTables().forEach(table -> addFacts(table.refresh(), from, until));
      var pending =
          Expressions.and(
              Expressions.isNull("applied_by"), TypedTable.between("event_time", from, until));
      warehouse
          .lateRecords()
          .refresh()
          .scan(
              pending,
              Selection.ALL.only("stream", "origin", "event_time"),
              row -> hoursWithRecords.add(Times.hourOf(row.late().fact().time())));
    }
  }

  private void addFacts(TypedTable<?> table, long from, long until) {
    for (DataFile file :
        table.files(TypedTable.between(table.layout().timeColumn(), from, until))) {
      for (long hour = Times.hourOf(table.firstTime(file));
          hour <= table.lastTime(file);
          hour += Times.HOUR) {
        hoursWithRecords.add(hour);
      }
    }
  }

  /** Returns the end of the run that begins with an hour, or else of the hour. */
  long endOf(long hour) {
    long next = requireNonNull(hoursWithRecords.ceiling(hour));
    return next - hour > LEAST_MILLIS ? next : hour + Times.HOUR;
  }
}
