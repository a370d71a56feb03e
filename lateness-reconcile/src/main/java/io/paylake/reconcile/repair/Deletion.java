package io.paylake.reconcile.repair;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.reconcile.job.Repair;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.RejectRow;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expressions;

/**
 * Removes some orders and their payments. It stages a tombstone in {@code rejects} for each, and
 * every batch job drops what those name.
 */
public final class Deletion {
  private Deletion() {}

  /**
   * Returns no report if nothing is selected.
   *
   * @param selection gives a tombstone for each stored record that is to go
   */
  public static Optional<ReconcileReport> run(
      BatchOptions options,
      Reconciler.Listener listener,
      boolean dryRun,
      Consumer<Consumer<Reject>> selection) {
    if (!dryRun && hasPendingOrders(options.config())) {
      listener.onProgress().accept("applying the pending late records");
      new Reconciler(
              options,
              new Reconciler.Listener(
                  report ->
                      listener
                          .onNotice()
                          .accept(
                              "%s first applied %,d pending late records, so that the condition sees them."
                                  .formatted(report.runId(), report.applied())),
                  listener.onNotice()))
          .reconcile();
    }
    return BatchRun.execute(
        options,
        listener,
        Reconciler::openExisting,
        dryRun,
        run -> {
          try (var repair = new Repair("delete")) {
            return stageTombstones(run, selection, repair)
                ? Optional.of(
                    run.correct(
                        run.warehouse(),
                        ReconcileRequest.plain(dryRun),
                        repair,
                        Map.of(),
                        report -> {}))
                : Optional.empty();
          }
        });
  }

  private static boolean hasPendingOrders(Config config) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      long ready = StreamEnd.of(warehouse).readyUntil();
      return ready != Times.NONE
          && !warehouse
              .lateRecords()
              .files(
                  Expressions.and(
                      Expressions.isNull("applied_by"),
                      Expressions.equal("stream", Input.ORDERS.label()),
                      TypedTable.between("event_time", Long.MIN_VALUE, ready)))
              .isEmpty();
    }
  }

  private static boolean stageTombstones(
      BatchRun run, Consumer<Consumer<Reject>> selection, Repair repair) {
    TypedTable<RejectRow> rejects = run.warehouse().rejects();
    long ready = StreamEnd.of(run.warehouse()).readyUntil();
    PerInput<LongAdder> selected = PerInput.of(input -> new LongAdder());
    var notReady = new LongAdder();
    run.listener().onProgress().accept("finding the orders");
    try (RowWriter<RejectRow> tombstones = rejects.newWriter()) {
      selection.accept(
          tombstone -> {
            Fact fact = requireNonNull(tombstone.conflict());
            tombstones.write(new RejectRow(tombstone, run.startedAt(), run.id(), null));
            repair.judge(fact.time(), fact.time() + 1);
            selected.get(fact.input()).increment();
            notReady.add(fact.time() >= ready ? 1 : 0);
          });
      repair.staged().add(rejects, tombstones.complete());
    }
    long orders = selected.get(Input.ORDERS).sum();
    if (orders > 0) {
      run.listener()
          .onNotice()
          .accept(
              "Stored orders that match: %,d. Their payments and failed attempts: %,d."
                  .formatted(orders, selected.get(Input.PAYMENTS).sum()));
    }
    if (notReady.sum() > 0) {
      run.listener()
          .onNotice()
          .accept(
              "%,d of these records lie in hours that the stream has not finished. The reconcile that takes those hours removes them."
                  .formatted(notReady.sum()));
    }
    return orders > 0;
  }
}
