package io.paylake.ingest.source;

import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.ingest.delivery.Delivery;
import io.paylake.ingest.delivery.Shards;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.Pulse;
import io.paylake.ingest.time.Strategies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;

/**
 * Reads through a connector's reader, and sends batches, receipts and pulses.
 *
 * <p>Nothing stays buffered when {@link #pollNext} returns, so the connector's checkpointed
 * positions always match what was sent.
 */
abstract class InputReader<S extends SourceSplit> implements SourceReader<Delivery, S> {
  private static final int ROWS_IN_ONE_POLL = 65_536;

  final ReadPlan plan;
  final SourceReaderContext context;
  final Intake intake;
  private final List<PartitionClock> partitions = new ArrayList<>();
  private final ReaderMetrics metrics;
  private CompletableFuture<Void> pulseDue = CompletableFuture.completedFuture(null);

  InputReader(ReadPlan plan, SourceReaderContext context) {
    this.plan = plan;
    this.context = context;
    this.intake = new Intake(plan.input());
    this.metrics = new ReaderMetrics(context.metricGroup(), plan.input(), intake);
  }

  abstract SourceReader<Reading, S> connector();

  /** Lets the connector hand one record, if it has one, to {@link #intake}. */
  abstract InputStatus pollConnector() throws Exception;

  /** Brings the partitions up to date with the source, and returns this reader's place. */
  abstract Pulse.Sender beforePulse(long now);

  /** Returns an event time past the records lost in an accepted gap, if there is news of one. */
  long gapUntil(long now) {
    return Times.NONE;
  }

  final PartitionClock addPartition(String name) {
    var partition =
        new PartitionClock(
            name,
            Strategies.create(plan.watermark(), context.getUserCodeClassLoader().asClassLoader()),
            plan.watermark().idleAfterMillis(),
            plan.config().maxFutureMillis(),
            System.currentTimeMillis());
    partitions.add(partition);
    return partition;
  }

  final Collection<PartitionClock> partitions() {
    return partitions;
  }

  /** Sends a pulse at the next poll, without waiting for the emit interval. */
  final void pulseSoon() {
    pulseDue.complete(null);
  }

  @Override
  public final InputStatus pollNext(ReaderOutput<Delivery> output) throws Exception {
    InputStatus status;
    int polls = 0;
    do {
      status = pollConnector();
    } while (status == InputStatus.MORE_AVAILABLE
        && ++polls < ROWS_IN_ONE_POLL
        && !pulseDue.isDone());
    long now = System.currentTimeMillis();
    if (pulseDue.isDone()) {
      pulse(output, now);
    } else if (intake.size() > 0) {
      flush(output, now);
    }
    return status;
  }

  private void flush(ReaderOutput<Delivery> output, long now) {
    List<PartitionProgress> progress = partitions.stream().map(p -> p.progress(now)).toList();
    intake.flush(progress, gapUntil(now), output::collect);
  }

  private void pulse(ReaderOutput<Delivery> output, long now) {
    pulseDue =
        new CompletableFuture<Void>()
            .completeOnTimeout(null, plan.watermark().emitIntervalMillis(), TimeUnit.MILLISECONDS);
    partitions.forEach(partition -> partition.tick(now));
    Pulse pulse = Pulse.of(beforePulse(now), partitions, intake.takeArrivals(), now);
    flush(output, now);
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      output.collect(new Delivery.Beat(shard, pulse));
    }
    metrics.update(pulse, partitions);
    if (pulse.holding()) {
      // Flink leaves a reader with no watermark out of the alignment, so it starts at zero.
      output.markActive();
      output.emitWatermark(new Watermark(Math.max(0, pulse.watermark())));
    } else {
      output.markIdle();
    }
  }

  @Override
  public final CompletableFuture<Void> isAvailable() {
    return CompletableFuture.anyOf(connector().isAvailable(), pulseDue).thenAccept(ready -> {});
  }

  @Override
  public void start() {
    connector().start();
  }

  @Override
  public final void notifyNoMoreSplits() {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    connector().notifyCheckpointComplete(checkpointId);
  }

  @Override
  public void close() throws Exception {
    connector().close();
  }
}
