package io.paylake.ingest.source;

import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Times;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.ReaderWatermark;
import java.util.Collection;
import java.util.List;
import org.apache.flink.metrics.MetricGroup;

/** One reader's event time as Flink metrics. */
final class ReaderMetrics {
  private volatile long watermark = Times.NONE;
  private volatile List<State> states = List.of();

  ReaderMetrics(MetricGroup parent, String block, ReadBuffer buffer) {
    MetricGroup group = parent.addGroup("paylake").addGroup("input", block);
    group.gauge("watermark", () -> watermark);
    group.gauge("idlePartitions", () -> count(State.IDLE));
    group.gauge("unreachablePartitions", () -> count(State.UNREACHABLE));
    for (int percentile : new int[] {50, 95, 99, 100}) {
      String suffix = percentile == 100 ? "MaxMillis" : "P" + percentile + "Millis";
      group.gauge("arrivalDelay" + suffix, () -> buffer.arrivalDelay().percentile(percentile));
      group.gauge("disorder" + suffix, () -> buffer.disorder().percentile(percentile));
    }
  }

  void update(ReaderWatermark readerWatermark, Collection<PartitionClock> partitions) {
    watermark = readerWatermark.watermark();
    states =
        partitions.stream().map(partition -> partition.state(readerWatermark.sentAt())).toList();
  }

  private long count(State state) {
    return states.stream().filter(state::equals).count();
  }
}
