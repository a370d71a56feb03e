package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.table.VersionColumns;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Sends pending records and known conflicts to the tasks that read their time, and writes the late
 * records again with those in ready time marked as applied. Each task takes some of the files.
 */
final class RouteLateRecords extends BatchStage<RecordBatch>
    implements OneInputStreamOperator<Integer, RecordBatch> {
  private static final Selection CONFLICTS =
      VersionColumns.and(
          Selection.ALL,
          "stream",
          "reason",
          "event_time",
          "order_id",
          "user_id",
          "payment_id",
          "amount",
          "currency",
          "dimensions");

  private final ReadMargins margins;
  private final BitSet sentTo = new BitSet();
  private transient RecordBatch.Builder batches;

  RouteLateRecords(Plan plan) {
    super(plan);
    this.margins = plan.margins();
  }

  @Override
  public void open() {
    batches = new RecordBatch.Builder(this::emit);
  }

  /** The one element only starts the job. */
  @Override
  public void processElement(StreamRecord<Integer> start) {}

  @Override
  public void finish() {
    routeConflicts(ownShare(plan.conflicts().files()));
    routePending(ownShare(plan.pending().files()));
    batches.flush();
  }

  private List<StoredFile> ownShare(List<StoredFile> files) {
    return IntStream.range(0, files.size())
        .filter(index -> index % plan.sizing().parallelism() == task())
        .mapToObj(files::get)
        .toList();
  }

  private void routeConflicts(List<StoredFile> files) {
    for (StoredFile file : files) {
      file.read(
          plan.conflicts().table(),
          CONFLICTS,
          row -> {
            Fact conflict = row.reject().asConflict();
            if (conflict != null) {
              send(RecordSource.CONFLICT, conflict);
            }
          });
    }
  }

  private void routePending(List<StoredFile> files) {
    var table = plan.pending().table();
    try (RowWriter<LateRow> writer = table.newWriter()) {
      for (StoredFile file : files) {
        plan.superseded()
            .readOthers(
                table,
                file,
                row -> {
                  LateRow marked = row.appliedBy() == null ? take(row) : row;
                  // What a restate has read again is no late record, and is not worth a second
                  // copy.
                  boolean logged =
                      marked.appliedBy() == null || marked.late().origin() != Origin.RESTATE;
                  if (logged && !plan.run().dry()) {
                    writer.write(marked);
                  }
                });
        report(new TaskResult.RemovedFile(TableName.LATE_RECORDS, file.location()));
      }
      reportAdded(table, writer.complete());
    }
  }

  private LateRow take(LateRow row) {
    Fact fact = row.late().fact();
    Origin origin = row.late().origin();
    send(
        origin == Origin.LATE || origin == Origin.SNAPSHOT
            ? RecordSource.LATE
            : RecordSource.QUEUED,
        fact);
    return fact.time() < plan.readyUntil() && !plan.held().contains(fact.time())
        ? new LateRow(row.late(), row.writtenAt(), plan.run().id())
        : row;
  }

  private void send(RecordSource source, Fact fact) {
    Range readers = margins.readersOf(fact.input(), new Range(fact.time(), fact.time() + 1));
    sentTo.clear();
    for (long hour = Times.hourOf(readers.start()); hour < readers.end(); hour += Times.HOUR) {
      int task = plan.assignment().taskOf(hour);
      if (task != HourAssignment.NONE && !sentTo.get(task)) {
        sentTo.set(task);
        batches.add(task, Times.hourOf(fact.time()), source, fact);
      }
    }
  }
}
