package io.paylake.join.commit;

import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.StagedFiles;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to data files without the ids of erased users, and hands the files to the committer
 * before each checkpoint.
 */
public final class DataFileWriter extends AbstractStreamOperator<SubtaskReport>
    implements OneInputStreamOperator<TableRows, SubtaskReport> {

  private final TableHandles tables;
  private final List<Target<?>> targets = new ArrayList<>();
  private transient Target<Verdict> orders;
  private transient Target<PaymentRow> payments;
  private transient Target<PaymentRow> failedPayments;
  private transient Target<MinuteMetrics> minutes;
  private transient Target<AttemptMetrics> attempts;
  private transient Target<LateRow> late;

  /** In files of their own, which reconcile can mostly drop whole. */
  private transient Target<LateRow> orderUpdates;

  private transient Target<RejectRow> rejects;

  public DataFileWriter(TableHandles tables) {
    this.tables = tables;
  }

  @Override
  public void open() {
    orders = new Target<>(tables.orders());
    payments = new Target<>(tables.payments());
    failedPayments = new Target<>(tables.failedPayments());
    minutes = new Target<>(tables.metrics());
    attempts = new Target<>(tables.attempts());
    late = new Target<>(tables.late());
    orderUpdates = new Target<>(tables.late());
    rejects = new Target<>(tables.rejects());
    targets.addAll(
        List.of(orders, payments, failedPayments, minutes, attempts, late, orderUpdates, rejects));
  }

  @Override
  public void processElement(StreamRecord<TableRows> element) {
    TableRows rows = element.getValue();
    long now = System.currentTimeMillis();
    ErasedUsers erased = tables.erased();
    rows.orders().forEach(verdict -> orders.write(erased.hide(verdict)));
    for (Payment attempt : rows.payments()) {
      (attempt.failed() ? failedPayments : payments)
          .write(new PaymentRow((Payment) erased.hide(attempt), null));
    }
    rows.attempts().forEach(row -> attempts.write(erased.hide(row)));
    rows.metrics().forEach(row -> minutes.write(erased.hide(row)));
    for (LateRecord record : rows.late()) {
      boolean orderUpdate =
          record.origin() == LateRecord.Origin.UPDATE && record.fact() instanceof Order;
      (orderUpdate ? orderUpdates : late).write(new LateRow(erased.hide(record), now, null));
    }
    rows.rejects().forEach(reject -> rejects.write(RejectRow.ofStream(erased.hide(reject), now)));
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    for (Target<?> target : targets) {
      List<DataFile> files = target.writer == null ? List.of() : target.writer.complete();
      if (!files.isEmpty()) {
        var staged = new StagedFiles(target.table.name(), target.table.toBytes(files));
        output.collect(new StreamRecord<>(new SubtaskReport.Staged(staged)));
      }
    }
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(targets.stream().map(target -> target.writer).toList());
    super.close();
  }

  private static final class Target<T> {
    final TypedTable<T> table;
    @Nullable RowWriter<T> writer;

    Target(TypedTable<T> table) {
      this.table = table;
    }

    void write(T row) {
      if (writer == null) {
        writer = table.newWriter();
      }
      writer.write(row);
    }
  }
}
