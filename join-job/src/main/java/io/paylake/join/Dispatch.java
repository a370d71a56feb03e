package io.paylake.join;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.ingest.delivery.Delivery;
import io.paylake.join.flow.ReadTotals;
import io.paylake.join.flow.Report;
import io.paylake.join.flow.ReportCodec;
import io.paylake.join.flow.Rows;
import io.paylake.join.flow.RowsCodec;
import java.util.List;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Splits a source's stream: batches and pulses to the join, the rest to the tables. */
final class Dispatch extends AbstractStreamOperator<Delivery>
    implements OneInputStreamOperator<Delivery, Delivery> {

  /** Rejects and snapshot rows. */
  static final OutputTag<Rows> BYPASS = new OutputTag<>("bypass", RowsCodec.TYPE);

  private final Input input;
  private transient ReadTotals totals;
  private transient LongCounter rowsRead;
  private long gapUntil = Times.NONE;

  Dispatch(Input input) {
    this.input = input;
  }

  @Override
  public void open() {
    totals = new ReadTotals(input);
    rowsRead = getRuntimeContext().getLongCounter(StreamJob.ROWS_READ);
  }

  @Override
  public void processElement(StreamRecord<Delivery> element) {
    if (!(element.getValue() instanceof Delivery.Receipt receipt)) {
      output.collect(element);
      return;
    }
    totals.add(receipt.progress());
    rowsRead.add(receipt.progress().counts().read());
    gapUntil = Math.max(gapUntil, receipt.gapUntil());
    var rows = new Rows(List.of(), List.of(), List.of(), receipt.snapshotRows(), receipt.rejects());
    if (!rows.isEmpty()) {
      output.collect(BYPASS, new StreamRecord<>(rows));
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    Report report = new Report.Read(totals.take(), gapUntil);
    output.collect(ReportCodec.REPORTS, new StreamRecord<>(report));
  }
}
