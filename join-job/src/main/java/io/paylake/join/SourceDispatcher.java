package io.paylake.join;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.ingest.element.SourceElement;
import io.paylake.join.commit.ReadTotals;
import io.paylake.join.commit.SubtaskReport;
import io.paylake.join.commit.SubtaskReportCodec;
import io.paylake.join.commit.TableRows;
import io.paylake.join.commit.TableRowsCodec;
import java.util.List;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Splits a source's stream: batches and watermarks to the join, the rest to the tables. */
final class SourceDispatcher extends AbstractStreamOperator<SourceElement>
    implements OneInputStreamOperator<SourceElement, SourceElement> {

  /** Rejects, snapshot rows and updates of orders past their deadline. */
  static final OutputTag<TableRows> BYPASS = new OutputTag<>("bypass", TableRowsCodec.TYPE);

  private final Input input;
  private transient ReadTotals totals;
  private transient LongCounter rowsRead;
  private long gapUntil = Times.NONE;

  SourceDispatcher(Input input) {
    this.input = input;
  }

  @Override
  public void open() {
    totals = new ReadTotals(input);
    rowsRead = getRuntimeContext().getLongCounter(StreamJob.ROWS_READ);
  }

  @Override
  public void processElement(StreamRecord<SourceElement> element) {
    if (!(element.getValue() instanceof SourceElement.ReadReport readReport)) {
      output.collect(element);
      return;
    }
    totals.add(readReport.progress());
    rowsRead.add(readReport.progress().counts().read());
    gapUntil = Math.max(gapUntil, readReport.gapUntil());
    var rows =
        new TableRows(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            readReport.setAside(),
            readReport.rejects());
    if (!rows.isEmpty()) {
      output.collect(BYPASS, new StreamRecord<>(rows));
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    SubtaskReport report = new SubtaskReport.Read(totals.take(), gapUntil);
    output.collect(SubtaskReportCodec.REPORTS, new StreamRecord<>(report));
  }
}
