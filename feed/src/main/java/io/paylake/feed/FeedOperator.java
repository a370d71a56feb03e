package io.paylake.feed;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.config.Config;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.Handover;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The feed's one publisher. A checkpoint waits until the destinations have everything before it.
 * What they were sent after it is read back at a restore, because a replay may take another course
 * and would not know what to revise.
 */
final class FeedOperator<T> extends AbstractStreamOperator<Void>
    implements TwoInputStreamOperator<FeedUpdate, T, Void> {

  /** Allows for a broker that stamps messages by a clock of its own. */
  private static final long RECALL_MARGIN_MILLIS = 10_000;

  private final Config settings;
  private final LiveConfig live;
  private final ErasedUsers erased;
  private final @Nullable Handover handover;
  private final FeedSteps.MetricRows<T> metricRows;

  private transient ListState<byte[]> state;
  private transient ListState<byte[]> attemptsState;
  private transient FeedWriter feed;
  private transient UnpaidAlerts alerts;
  private transient FigureAggregator figures;
  private transient long revisedAt;

  FeedOperator(
      Config config,
      ErasedUsers erased,
      @Nullable Handover handover,
      FeedSteps.MetricRows<T> metricRows) {
    this.erased = erased;
    this.handover = handover;
    this.metricRows = metricRows;
    this.settings = config;
    this.live = requireNonNull(config.live());
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    state = bytesState(context, "feed-1");
    attemptsState = bytesState(context, "feed-attempts-1");
    feed = FeedWriter.open(settings).hiding(erased);
    alerts = new UnpaidAlerts(feed);
    figures = new FigureAggregator(Freshness.of(settings), live.unpaidThreshold(), feed);
    long now = System.currentTimeMillis();
    long flushedAt = now - live.staleAfterMillis();
    if (Handover.isDue(handover, context.getRestoredCheckpointId())) {
      // The join closes the unsealed time again, and gives its figures anew.
      state.clear();
      attemptsState.clear();
    }
    for (byte[] saved : state.get()) {
      var in = new ByteReader(saved);
      flushedAt = in.readSigned();
      alerts.read(in);
      figures.read(in);
    }
    attemptsState.get().forEach(figures::restoreAttempts);
    feed.recall(
        flushedAt - RECALL_MARGIN_MILLIS,
        new FeedWriter.Memory() {
          @Override
          public void alerted(String orderId) {
            alerts.recalled(orderId, now);
          }

          @Override
          public void listed(long minute, String userId) {
            figures.recalled(minute, userId);
          }
        });
    getMetricGroup().addGroup("paylake").gauge("liveMessages", () -> feed.sent());
  }

  private static ListState<byte[]> bytesState(StateInitializationContext context, String name)
      throws Exception {
    var descriptor = new ListStateDescriptor<>(name, BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
    return context.getOperatorStateStore().getListState(descriptor);
  }

  @Override
  public void processElement1(StreamRecord<FeedUpdate> element) {
    FeedUpdate update = element.getValue();
    long now = System.currentTimeMillis();
    alerts.suspect(update.suspectUntil);
    update.overdue.forEach(alerts::overdue);
    figures.add(update, now);
    if (now - revisedAt >= live.intervalMillis()) {
      revisedAt = now;
      figures.revise(now);
    }
  }

  @Override
  public void processElement2(StreamRecord<T> element) {
    figures.addFinal(metricRows.apply(element.getValue()));
  }

  @Override
  public void processWatermark(Watermark closed) {
    alerts.closed(closed.getTimestamp());
    figures.close(closed.getTimestamp());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    long now = System.currentTimeMillis();
    var out = new ByteWriter();
    out.writeSigned(now);
    alerts.write(out);
    figures.write(out);
    state.clear();
    state.add(out.toByteArray());
    attemptsState.update(figures.attemptsState());
  }

  /** Unlike a failed snapshot, a failure here is never tolerated: the job restarts and replays. */
  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    figures.revise(System.currentTimeMillis());
    feed.flush();
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(feed);
    super.close();
  }
}
