package io.paylake.reconcile.repair;

import io.paylake.common.Reject;
import io.paylake.reconcile.job.Repair;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.TakenRecords;
import java.util.function.Predicate;
import org.apache.iceberg.expressions.Expressions;

/** Takes rows out of {@code rejects}, so that the stream's counts still balance. */
final class StoredRejects {
  private StoredRejects() {}

  /** Several threads call the test, once for each row. */
  static void remove(Warehouse tables, Repair repair, Predicate<Reject> goes) {
    StagedChanges staged = repair.staged();
    staged.rewrite(
        tables.rejects(),
        staged.files(tables.rejects(), Expressions.alwaysTrue()),
        row -> {
          if (!goes.test(row.reject())) {
            return row;
          }
          repair.took(
              TakenRecords.Kind.REJECTED, row.reject().input(), row.writtenBy() == null ? 1 : 0);
          return null;
        });
  }
}
