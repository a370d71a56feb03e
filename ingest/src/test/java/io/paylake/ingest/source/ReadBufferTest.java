package io.paylake.ingest.source;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Pseudonyms;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.Reading;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.element.SourceElement.ReadReport;
import io.paylake.ingest.time.PartitionClock;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.AscendingTimestampsWatermarks;
import org.junit.jupiter.api.Test;

class ReadBufferTest {
  private static final SourcePosition SOMEWHERE = new SourcePosition("orders-0", 7, Times.NONE);

  private final ReadBuffer buffer = new ReadBuffer(Input.ORDERS, Rules.DEFAULT, Pseudonyms.NONE);
  private final PartitionClock partition =
      new PartitionClock(
          "orders-0", new AscendingTimestampsWatermarks<>(), 30_000, Times.HOUR, Times.NONE, 0);

  @Test
  void aSnapshotRowWaitsForReconcileAndMovesNoWatermark() {
    buffer.accept(new Reading.Snapshot(order("o1", at("10:00")), SOMEWHERE), partition);
    partition.tick(0);

    assertThat(flush())
        .singleElement()
        .isInstanceOfSatisfying(
            ReadReport.class,
            report ->
                assertThat(report.setAside())
                    .extracting(LateRecord::origin)
                    .containsExactly(LateRecord.Origin.SNAPSHOT));
    assertThat(partition.watermark()).isEqualTo(Times.NONE);
  }

  @Test
  void aReportFollowsItsRecordsAndCountsEachOnce() {
    buffer.accept(new Reading.Usable(order("o1", at("10:00")), SOMEWHERE, false), partition);
    List<SourceElement> first = flush();
    List<SourceElement> second = flush();

    assertThat(first).hasSize(2);
    assertThat(((ReadReport) first.get(1)).progress().counts().read()).isOne();
    assertThat(second).hasSize(1);
    assertThat(((ReadReport) second.get(0)).progress().counts()).isEqualTo(Counts.ZERO);
  }

  private List<SourceElement> flush() {
    List<SourceElement> sent = new ArrayList<>();
    buffer.flush(List.of(), Times.NONE, sent::add);
    return sent;
  }
}
