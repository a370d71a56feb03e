package io.paylake.join.metrics;

import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.AttemptTally;
import io.paylake.join.commit.TableRows;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Tallies the attempts that leave the join, and passes the sums on before each watermark and each
 * checkpoint.
 */
final class TallyAttempts extends AbstractStreamOperator<AttemptMetrics>
    implements OneInputStreamOperator<TableRows, AttemptMetrics> {
  private transient AttemptTally tally;

  @Override
  public void open() {
    tally = new AttemptTally();
  }

  @Override
  public void processElement(StreamRecord<TableRows> element) {
    element.getValue().payments().forEach(tally::add);
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    passOn();
    super.processWatermark(watermark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    passOn();
  }

  private void passOn() {
    tally.take().forEach(sums -> output.collect(new StreamRecord<>(sums)));
  }
}
