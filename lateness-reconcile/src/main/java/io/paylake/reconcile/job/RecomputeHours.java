package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.table.Selection;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Computes the answer for one task's hours, a chunk at a time, and writes what differs from the
 * tables. Its first input has the pending records, and its second the fetched predecessors.
 */
final class RecomputeHours extends BatchStage<CopyUntouchedRows.Rewritten>
    implements TwoInputStreamOperator<RecordBatch, RecordBatch, CopyUntouchedRows.Rewritten> {
  private final ReadMargins margins;
  private final RoutedRecords routed = new RoutedRecords();
  private final RoutedRecords predecessors = new RoutedRecords();

  RecomputeHours(Plan plan) {
    super(plan);
    this.margins = plan.margins();
  }

  @Override
  public void processElement1(StreamRecord<RecordBatch> element) {
    routed.add(element.getValue());
  }

  @Override
  public void processElement2(StreamRecord<RecordBatch> element) {
    predecessors.add(element.getValue());
  }

  @Override
  public void finish() {
    var hours = new TimeRanges();
    TimeRanges assigned = plan.assignment().hours(task());
    assigned.hours().filter(plan.required()::contains).forEach(hours::addHourOf);
    predecessors.counts().keySet().stream()
        .filter(hour -> !plan.held().contains(hour))
        .forEach(hours::addHourOf);
    try (var writer = new CorrectionWriter(this, new DeletedRecords(plan, hours))) {
      for (Range range : hours.ranges()) {
        for (Chunk chunk : Chunk.cut(plan, range, routed)) {
          writer.correct(chunk, part -> read(chunk, part));
        }
      }
      writer.finish();
    }
  }

  /** Returns all that bears on one part of a chunk. The records of an order id share a bucket. */
  private PackedBuckets<ReconcileRecord> read(Chunk chunk, int part) {
    Range hours = chunk.hours();
    Range withMargins = margins.readFor(Input.PAYMENTS, hours);
    var buckets = new PackedBuckets<>(ReconcileRecord.CODEC, chunk.rowsPerPart());
    Consumer<ReconcileRecord> keep =
        record -> {
          long position = chunk.positionOf(record.fact().orderId());
          if (position / Chunk.POSITIONS_IN_PART == part) {
            boolean exported = plan.exportedOnly().contains(record.fact().input());
            buckets.add(
                exported ? record.asExport() : record,
                position % Chunk.POSITIONS_IN_PART,
                Chunk.POSITIONS_IN_PART);
          }
        };
    var placed = Selection.between(hours.start(), hours.end());
    plan.orders().read(placed, row -> keep.accept(ReconcileRecord.of(row)));
    var paid = Selection.between(withMargins.start(), withMargins.end());
    plan.readAttempts(
        paid,
        row ->
            keep.accept(ReconcileRecord.of(RecordSource.STORED, row.payment(), row.correctedBy())));
    routed.forEach(
        withMargins,
        (source, fact) -> {
          if (margins.readFor(fact.input(), hours).contains(fact.time())) {
            keep.accept(ReconcileRecord.of(source, fact, null));
          }
        });
    predecessors.forEach(
        hours,
        (source, fact) -> {
          if (!margins.readFor(fact.input(), hours).contains(fact.time())) {
            keep.accept(ReconcileRecord.of(source, fact, null));
          }
        });
    return buckets;
  }
}
