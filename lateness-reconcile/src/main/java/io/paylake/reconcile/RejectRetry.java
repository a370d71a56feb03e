package io.paylake.reconcile;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.answer.TimeClusters;
import io.paylake.common.config.Config;
import io.paylake.formats.RejectDecoder;
import io.paylake.ingest.Reading;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.BatchLock;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.expressions.Expressions;

/**
 * Decodes the rejects again and queues those that now can be used. They are queued before they are
 * marked, so a crash between the two only makes duplicates, which reconcile drops.
 */
final class RejectRetry {
  private final Warehouse warehouse;
  private final BatchLock lock;
  private final long now;
  private final RejectDecoder decoder;
  private final long frontier;
  private boolean anyMended;

  RejectRetry(Config config, Warehouse warehouse, BatchLock lock, long now) {
    this.warehouse = warehouse;
    this.lock = lock;
    this.now = now;
    this.frontier = warehouse.frontier().read();
    this.decoder = RejectDecoder.create(config);
  }

  /** Returns what became of the rejects that were tried. The queued ones count as late. */
  Map<Input, Counts> queue() {
    var table = warehouse.rejects().refresh();
    var pinned = table.iceberg().currentSnapshot();
    List<DataFile> files =
        table.files(
            Expressions.and(
                Expressions.isNull("retried_by"),
                Expressions.or(
                    Expressions.notNull("raw"), Expressions.equal("reason", Reject.STRAY_TIME))));
    try (var queue = new LateRecordQueue(warehouse, Origin.RETRY, now);
        RowWriter<RejectRow> marked = table.newWriter()) {
      files.forEach(file -> table.read(file, Selection.ALL, row -> retry(row, queue, marked)));
      if (anyMended) {
        queue.commit(lock);
        Rollback.queueing(lock.newCommit(table))
            .commit(
                guarded -> {
                  OverwriteFiles overwrite =
                      guarded
                          .newOverwrite()
                          .validateFromSnapshot(pinned.snapshotId())
                          .validateNoConflictingDeletes();
                  files.forEach(overwrite::deleteFile);
                  marked.complete().forEach(overwrite::addFile);
                  return overwrite;
                });
      }
      return queue.counts();
    }
  }

  private void retry(RejectRow row, LateRecordQueue queue, RowWriter<RejectRow> marked) {
    Reject reject = row.reject();
    List<Reading> readings = row.retriedBy() == null ? readAgain(reject) : List.of();
    if (readings.isEmpty()) {
      marked.write(row);
      return;
    }
    if (readings.stream().allMatch(Reading.Rejected.class::isInstance)) {
      queue.add(reject.input(), readings.get(0), again -> marked.write(row));
      return;
    }
    anyMended = true;
    String run = lock.run().toString();
    marked.write(new RejectRow(reject, row.writtenAt(), row.writtenBy(), run));
    for (Reading reading : readings) {
      queue.add(reject.input(), reading, rest -> marked.write(new RejectRow(rest, now, run, null)));
    }
  }

  /** A time is no longer stray once sealed time has come near it. */
  private List<Reading> readAgain(Reject reject) {
    Fact fact = reject.conflict();
    if (fact != null
        && reject.reason().equals(Reject.STRAY_TIME)
        && fact.time() <= frontier + TimeClusters.FAR_MILLIS) {
      return List.of(
          new Reading.Usable(
              fact, Objects.requireNonNullElse(reject.position(), SourcePosition.UNKNOWN), false));
    }
    return reject.raw() == null ? List.of() : decoder.decode(reject);
  }
}
