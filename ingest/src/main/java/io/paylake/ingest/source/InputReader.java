package io.paylake.ingest.source;

import io.paylake.common.PartitionProgress;
import io.paylake.common.Times;
import io.paylake.ingest.Reading;
import io.paylake.ingest.element.Shards;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.time.PartitionClock;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.WatermarkGenerators;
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
 * Reads through a connector's reader, and sends batches, read reports and watermarks.
 *
 * <p>Nothing stays buffered when {@link #pollNext} returns, so the connector's checkpointed
 * positions always match what was sent.
 */
abstract class InputReader<S extends SourceSplit> implements SourceReader<SourceElement, S> {
  private static final int ROWS_IN_ONE_POLL = 65_536;

  final ReadPlan plan;
  final SourceReaderContext context;
  final ReadBuffer buffer;
  private final List<PartitionClock> partitions = new ArrayList<>();
  private final ReaderMetrics metrics;
  private CompletableFuture<Void> watermarkDue = CompletableFuture.completedFuture(null);

  InputReader(ReadPlan plan, SourceReaderContext context) {
    this.plan = plan;
    this.context = context;
    this.buffer = new ReadBuffer(plan.input(), plan.config().rules(), plan.pseudonyms());
    this.metrics = new ReaderMetrics(context.metricGroup(), plan.block().id(), buffer);
  }

  abstract SourceReader<Reading, S> connector();

  /** Lets the connector hand one record, if it has one, to {@link #buffer}. */
  abstract InputStatus pollConnector() throws Exception;

  /** Brings the partitions up to date with the source, and says which reader this is. */
  abstract ReaderWatermark.Sender beforeWatermark(long now);

  /** Returns an event time past the records lost in an accepted gap, if there is news of one. */
  long gapUntil(long now) {
    return Times.NONE;
  }

  final PartitionClock addPartition(String name) {
    var partition =
        new PartitionClock(
            name,
            WatermarkGenerators.create(
                plan.watermark(), context.getUserCodeClassLoader().asClassLoader()),
            plan.watermark().idleAfterMillis(),
            plan.config().maxFutureMillis(),
            plan.startWatermark(),
            System.currentTimeMillis());
    partitions.add(partition);
    return partition;
  }

  final Collection<PartitionClock> partitions() {
    return partitions;
  }

  /** Sends the reader's watermark at the next poll, without waiting for the emit interval. */
  final void emitWatermarkSoon() {
    watermarkDue.complete(null);
  }

  @Override
  public final InputStatus pollNext(ReaderOutput<SourceElement> output) throws Exception {
    InputStatus status;
    int polls = 0;
    buffer.setWallClock(System.currentTimeMillis());
    do {
      status = pollConnector();
    } while (status == InputStatus.MORE_AVAILABLE
        && ++polls < ROWS_IN_ONE_POLL
        && !watermarkDue.isDone()
        && !buffer.isFull());
    long now = System.currentTimeMillis();
    if (watermarkDue.isDone() || partitions.stream().anyMatch(PartitionClock::isReportDue)) {
      emitWatermark(output, now);
    } else if (buffer.size() > 0) {
      flush(output, now);
    }
    return status;
  }

  private void flush(ReaderOutput<SourceElement> output, long now) {
    List<PartitionProgress> progress = partitions.stream().map(p -> p.progress(now)).toList();
    buffer.flush(progress, gapUntil(now), output::collect);
  }

  private void emitWatermark(ReaderOutput<SourceElement> output, long now) {
    watermarkDue =
        new CompletableFuture<Void>()
            .completeOnTimeout(null, plan.watermark().emitIntervalMillis(), TimeUnit.MILLISECONDS);
    partitions.forEach(partition -> partition.tick(now));
    ReaderWatermark readerWatermark =
        ReaderWatermark.of(beforeWatermark(now), partitions, buffer.takeTimes(), now);
    flush(output, now);
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      output.collect(new SourceElement.ShardWatermark(shard, readerWatermark));
    }
    metrics.update(readerWatermark, partitions);
    if (readerWatermark.holding()) {
      // Flink leaves a reader with no watermark out of the alignment, so it starts at zero.
      output.markActive();
      output.emitWatermark(new Watermark(Math.max(0, readerWatermark.watermark())));
    } else {
      output.markIdle();
    }
  }

  @Override
  public final CompletableFuture<Void> isAvailable() {
    return CompletableFuture.anyOf(connector().isAvailable(), watermarkDue).thenAccept(ready -> {});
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
