package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.LateRecordQueue;
import io.paylake.reconcile.job.Repair;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.TakenRecords;
import java.util.Map;

/** Clears the time past the frontier for a restate, while the stream is stopped. */
record UnsealedTime(BatchRun run, Warehouse tables, StreamEnd stream) {
  /** Moves its stored rows to the queue, and returns the end of sealed time. */
  long takeOver(Repair repair, LateRecordQueue queue) {
    var unsealed = new HourRange(stream.frontier(), Long.MAX_VALUE);
    for (Input input : Input.values()) {
      FactTable.of(tables, input).forEach(facts -> requeue(facts, unsealed, repair, queue));
    }
    clear(tables.metrics(), unsealed, repair.staged());
    clear(tables.attemptMetrics(), unsealed, repair.staged());
    long newest = queue.newestTime();
    if (!stream.finished() || newest < stream.frontier()) {
      return stream.frontier();
    }
    // The load or the drain would have sealed these hours, had it read the rows this way.
    if (!run.isDry()) {
      queue.seal(Map.of(), run.lock().newCommit(tables.seals()));
    }
    return Times.hourOf(newest) + Times.HOUR;
  }

  private static <T> void clear(TypedTable<T> metrics, HourRange unsealed, StagedChanges staged) {
    staged.rewrite(
        metrics,
        staged.files(metrics, unsealed.filter("minute")),
        row -> unsealed.contains(metrics.layout().time(row)) ? null : row);
  }

  private <T> void requeue(
      FactTable<T> facts, HourRange unsealed, Repair repair, LateRecordQueue queue) {
    repair
        .staged()
        .rewrite(
            facts.table(),
            repair.staged().files(facts.table(), facts.within(unsealed)),
            row -> {
              Fact fact = facts.factOf().apply(row);
              if (!unsealed.contains(fact.time())) {
                return row;
              }
              repair.took(TakenRecords.Kind.STORED, fact.input(), 1);
              synchronized (queue) {
                queue.queue(fact, SourcePosition.UNKNOWN);
              }
              return null;
            });
  }
}
