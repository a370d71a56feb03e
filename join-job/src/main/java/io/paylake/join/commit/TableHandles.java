package io.paylake.join.commit;

import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import java.io.Serializable;

/** The data tables, in a form with which a task can write files without asking the catalog. */
public record TableHandles(
    TypedTable<Verdict> orders,
    TypedTable<PaymentRow> payments,
    TypedTable<PaymentRow> failedPayments,
    TypedTable<MinuteMetrics> metrics,
    TypedTable<AttemptMetrics> attempts,
    TypedTable<LateRow> late,
    TypedTable<RejectRow> rejects,
    ErasedUsers erased)
    implements Serializable {

  public static TableHandles of(Warehouse warehouse) {
    return new TableHandles(
        warehouse.orders(),
        warehouse.payments(),
        warehouse.failedPayments(),
        warehouse.metrics(),
        warehouse.attemptMetrics(),
        warehouse.lateRecords(),
        warehouse.rejects(),
        ErasedUsers.in(warehouse));
  }
}
