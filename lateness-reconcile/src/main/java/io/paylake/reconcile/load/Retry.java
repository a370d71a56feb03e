package io.paylake.reconcile.load;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.Reject;
import io.paylake.common.config.Config;
import io.paylake.ingest.Reading;
import io.paylake.ingest.decode.RejectDecoder;
import io.paylake.reconcile.commit.Lease;
import io.paylake.reconcile.commit.Rollback;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.parquet.Selection;
import io.paylake.warehouse.table.RejectRow;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.expressions.Expressions;

/**
 * Decodes the rejects again and queues those that now can be used. They are queued before they are
 * marked, so a crash between the two only makes duplicates, which reconcile drops.
 */
public final class Retry {
  private final Warehouse warehouse;
  private final Lease lease;
  private final long now;
  private final RejectDecoder decoder;
  private boolean anyMended;

  public Retry(Config config, Warehouse warehouse, Lease lease, long now) {
    this.warehouse = warehouse;
    this.lease = lease;
    this.now = now;
    this.decoder = RejectDecoder.create(config);
  }

  /** Returns what became of the rejects that were tried. The queued ones count as late. */
  public Map<Input, Counts> queue() {
    var table = warehouse.rejects().refresh();
    var pinned = table.iceberg().currentSnapshot();
    List<DataFile> files =
        table.files(Expressions.and(Expressions.isNull("retried_by"), Expressions.notNull("raw")));
    try (var intake = new Intake(warehouse, Origin.RETRY, now);
        RowWriter<RejectRow> marked = table.newWriter()) {
      files.forEach(file -> table.read(file, Selection.ALL, row -> retry(row, intake, marked)));
      if (anyMended) {
        intake.commit(lease);
        Rollback.queueing(lease.newCommit(table))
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
      return intake.counts();
    }
  }

  private void retry(RejectRow row, Intake intake, RowWriter<RejectRow> marked) {
    Reject reject = row.reject();
    if (row.retriedBy() != null || reject.raw() == null) {
      marked.write(row);
      return;
    }
    List<Reading> readings = decoder.decode(reject);
    if (readings.stream().allMatch(Reading.Rejected.class::isInstance)) {
      intake.add(reject.input(), readings.get(0), again -> marked.write(row));
      return;
    }
    anyMended = true;
    String run = lease.run().toString();
    marked.write(new RejectRow(reject, row.writtenAt(), row.writtenBy(), run));
    for (Reading reading : readings) {
      intake.add(
          reject.input(), reading, rest -> marked.write(new RejectRow(rest, now, run, null)));
    }
  }
}
