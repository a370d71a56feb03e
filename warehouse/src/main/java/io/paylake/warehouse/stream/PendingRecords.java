package io.paylake.warehouse.stream;

import io.paylake.common.Times;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import java.util.LongSummaryStatistics;
import org.apache.iceberg.expressions.Expressions;

/** The records that wait for reconcile in time that is not sealed, as after a {@code load}. */
public final class PendingRecords {
  private PendingRecords() {}

  /** Returns the greatest event time among them, or {@link Times#NONE}. A drain must seal it. */
  public static long newestTime(Warehouse warehouse, long frontier) {
    TypedTable<LateRow> late = warehouse.lateRecords();
    var times = new LongSummaryStatistics();
    var unsealed = TypedTable.between("event_time", frontier, Long.MAX_VALUE);
    late.scan(
        Expressions.and(Expressions.isNull("applied_by"), unsealed),
        Selection.ALL,
        row -> times.accept(row.late().fact().time()));
    return times.getMax();
  }
}
