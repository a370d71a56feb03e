package io.paylake.join.interval;

import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.feed.JoinObserver;
import io.paylake.flink.KeyGroups;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.flink.CodecSerializer;
import io.paylake.ingest.time.ClockState;
import io.paylake.ingest.time.EventClock;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.commit.SubtaskReport;
import io.paylake.join.commit.SubtaskReportCodec;
import io.paylake.join.commit.TableRows;
import io.paylake.warehouse.stream.Handover;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The join as a Flink operator, keyed by shard. Records go into {@link JoinState}, and reader
 * watermarks into the {@link EventClock}. When that passes a slice, {@link SliceCloser} emits its
 * rows. The output watermark is the time of the last order that has been closed.
 */
public final class IntervalJoin extends AbstractStreamOperator<TableRows>
    implements OneInputStreamOperator<SourceElement, TableRows> {

  /** An accumulator: the shards for which a bounded run has nothing left to do. */
  public static final String SHARDS_FINISHED = "paylake.shardsFinished";

  private static final Logger LOG = LoggerFactory.getLogger(IntervalJoin.class);

  /** After closing for this long, the operator lets input through, and with it checkpoints. */
  private static final long CLOSING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final int MOST_NAMED = 20;
  private static final long HEAP_BUDGET_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final Rules rules;
  private final RunMode mode;
  private final ClockState start;
  private final @Nullable Handover handover;
  private final JoinObserver.Factory observers;

  private transient ListState<ClockState> clockState;
  private transient EventClock clock;
  private transient SliceSchedule schedule;
  private transient JoinOutput results;
  private transient JoinObserver observer;
  private transient JoinState records;
  private transient KeyGroups shards;
  private transient LongCounter shardsFinished;
  private transient Set<TimeClusters.Sighting> named;
  private transient boolean resumeScheduled;
  private transient boolean handedOver;

  /** Makes a join whose event time is at least {@code start}, with or without state. */
  public IntervalJoin(
      Rules rules,
      RunMode mode,
      ClockState start,
      @Nullable Handover handover,
      JoinObserver.Factory observers) {
    this.handover = handover;
    this.rules = rules;
    this.mode = mode;
    this.start = start;
    this.observers = observers;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    clockState =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>(
                    "clock", new CodecSerializer<>(new ClockState.StoredForm())));
    ClockState state = start;
    handedOver = Handover.isDue(handover, context.getRestoredCheckpointId());
    for (ClockState saved : clockState.get()) {
      state = state.merge(handedOver ? saved.reopened() : saved);
    }
    clock =
        new EventClock(
            rules, mode, state, getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks());
    schedule = new SliceSchedule(rules);
    results = new JoinOutput();
    named = new HashSet<>();
    MapStateDescriptor<Long, byte[]> blocks =
        new MapStateDescriptor<>("blocks", Types.LONG, BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
    var store =
        new BlockStore(context.getKeyedStateStore().getMapState(blocks), this, HEAP_BUDGET_BYTES);
    observer = observers.create(getRuntimeContext().getTaskInfo(), clock, output);
    records = new JoinState(rules, schedule, store, results, observer, clock.evidence().sample());
  }

  @Override
  public void open() throws Exception {
    shards = KeyGroups.of(getRuntimeContext().getTaskInfo());
    if (handedOver && handover != null) {
      new HandoverIntake(handover, rules, records, results).takeOver(shards);
    } else {
      for (int shard = shards.first(); shard <= shards.last(); shard++) {
        records.restoreShard(shard);
      }
    }
    shardsFinished = getRuntimeContext().getLongCounter(SHARDS_FINISHED);
    MetricGroup metrics = getMetricGroup().addGroup("paylake");
    metrics.gauge("joinWatermark", () -> clock.watermark());
    metrics.gauge("openOrders", () -> results.open(Input.ORDERS));
    metrics.gauge("openPayments", () -> results.open(Input.PAYMENTS));
  }

  @Override
  public void processElement(StreamRecord<SourceElement> element) throws Exception {
    if (element.getValue() instanceof ShardBatch batch) {
      records.add(batch, clock.watermark());
      emitRows();
    } else if (element.getValue() instanceof SourceElement.ShardWatermark forShard
        && forShard.shard() == shards.first()) {
      clock.accept(forShard.readerWatermark());
      if (!resumeScheduled) {
        closeDue();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void closeDue() throws Exception {
    long started = System.nanoTime();
    while (records.hasDue(clock.watermark()) && System.nanoTime() - started < CLOSING_NANOS) {
      records.closeNext();
      emitRows();
    }
    emitClosedWatermark();
    resumeScheduled = records.hasDue(clock.watermark());
    if (resumeScheduled) {
      long now = getProcessingTimeService().getCurrentProcessingTime();
      getProcessingTimeService().registerTimer(now, time -> closeDue());
    } else if (mode != RunMode.LIVE && clock.allRead() && shardsFinished.getLocalValue() == 0) {
      if (mode == RunMode.DRAIN) {
        nameStrays();
        records.rejectAll(clock.strays());
        emitRows();
      }
      shardsFinished.add(shards.count());
    }
  }

  private void emitRows() {
    if (results.hasRows()) {
      TableRows rows = results.takeRows();
      observer.stored(rows.orders(), rows.payments());
      output.collect(new StreamRecord<>(rows));
    }
  }

  private long emitClosedWatermark() {
    observer.flush();
    long closed = records.closedWatermark(clock.watermark());
    if (closed != Times.NONE) {
      output.emitWatermark(new Watermark(schedule.lastClosedOrderTime(closed)));
    }
    return closed;
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    // The watermark goes first, so the metrics of all that is reported closed are in this commit.
    long closed = emitClosedWatermark();
    SubtaskReport report =
        new SubtaskReport.Joined(
            getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
            PerInput.of(this::countsOf),
            closed,
            records.earliestTime(),
            clock.takeFlags(),
            clock.evidence().outages(clock.watermark()));
    output.collect(SubtaskReportCodec.REPORTS, new StreamRecord<>(report));
    if (mode != RunMode.DRAIN) {
      var open = new SubtaskReport.Provisional(records.countOpen());
      output.collect(SubtaskReportCodec.REPORTS, new StreamRecord<>(open));
    }
    nameStrays();
  }

  private void nameStrays() {
    for (TimeClusters.Sighting stray :
        isFirst() ? clock.strays() : List.<TimeClusters.Sighting>of()) {
      if (named.size() < MOST_NAMED && named.add(stray)) {
        LOG.warn("{} No time is sealed on its word alone.", stray.describe());
      }
    }
  }

  private boolean isFirst() {
    return shards.first() == 0;
  }

  private SubtaskReport.InputCounts countsOf(Input input) {
    return new SubtaskReport.InputCounts(results.takeCounts(input), clock.watermark(input));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    records.storeAll();
    clockState.update(List.of(clock.state(isFirst())));
  }

  /**
   * Event time comes in reader watermarks. Flink's own would end it when a job is stopped with
   * drain.
   */
  @Override
  public void processWatermark(Watermark ignored) {}

  @Override
  public void processWatermarkStatus(WatermarkStatus ignored) {}
}
