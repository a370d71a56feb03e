package io.paylake.join.interval;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.delivery.Batch;
import io.paylake.ingest.delivery.Delivery;
import io.paylake.ingest.flink.CodecSerializer;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.clock.ClockState;
import io.paylake.join.clock.EventClock;
import io.paylake.join.flow.Report;
import io.paylake.join.flow.ReportCodec;
import io.paylake.join.flow.Rows;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * The join as a Flink operator, keyed by shard. Its output watermark is the time of the last order
 * that it has closed.
 */
public final class IntervalJoin extends AbstractStreamOperator<Rows>
    implements OneInputStreamOperator<Delivery, Rows> {

  /** An accumulator: the shards for which a bounded run has nothing left to do. */
  public static final String SHARDS_FINISHED = "paylake.shardsFinished";

  /** After closing for this long, the operator lets input through, and with it checkpoints. */
  private static final long CLOSING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long HEAP_BUDGET_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final Rules rules;
  private final RunMode mode;
  private final ClockState start;
  private final JoinObserver.Factory observers;

  private transient ListState<ClockState> clockState;
  private transient EventClock clock;
  private transient Schedule schedule;
  private transient Outcomes outcomes;
  private transient JoinObserver observer;
  private transient OpenRecords records;
  private transient KeyGroupRange shards;
  private transient LongCounter shardsFinished;
  private transient boolean resumeScheduled;

  /** Makes a join whose event time is at least {@code start}, with or without state. */
  public IntervalJoin(Rules rules, RunMode mode, ClockState start, JoinObserver.Factory observers) {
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
                new ListStateDescriptor<>("clock", new CodecSerializer<>(new ClockState.Format())));
    ClockState state = start;
    for (ClockState saved : clockState.get()) {
      state = state.merge(saved);
    }
    clock = new EventClock(rules, mode, state);
    schedule = new Schedule(rules);
    outcomes = new Outcomes();
    var blocks =
        new MapStateDescriptor<>(
            "blocks", LongSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
    var store =
        new BlockStore(context.getKeyedStateStore().getMapState(blocks), this, HEAP_BUDGET_BYTES);
    observer = observers.create(getRuntimeContext().getTaskInfo(), clock, output);
    records = new OpenRecords(rules, schedule, store, outcomes, observer);
  }

  @Override
  public void open() throws Exception {
    var task = getRuntimeContext().getTaskInfo();
    shards =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            task.getMaxNumberOfParallelSubtasks(),
            task.getNumberOfParallelSubtasks(),
            task.getIndexOfThisSubtask());
    for (int shard : shards) {
      records.adopt(shard);
    }
    shardsFinished = getRuntimeContext().getLongCounter(SHARDS_FINISHED);
    MetricGroup metrics = getMetricGroup().addGroup("paylake");
    metrics.gauge("joinWatermark", () -> clock.watermark());
    metrics.gauge("openOrders", () -> outcomes.open(Input.ORDERS));
    metrics.gauge("openPayments", () -> outcomes.open(Input.PAYMENTS));
  }

  @Override
  public void processElement(StreamRecord<Delivery> element) throws Exception {
    if (element.getValue() instanceof Batch batch) {
      records.add(batch, clock.watermark());
      emitRows();
    } else if (element.getValue() instanceof Delivery.Beat beat
        && beat.shard() == shards.getStartKeyGroup()) {
      clock.accept(beat.pulse());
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
      shardsFinished.add(shards.getNumberOfKeyGroups());
    }
  }

  private void emitRows() {
    if (outcomes.hasRows()) {
      Rows rows = outcomes.takeRows();
      observer.decided(rows);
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
  public void prepareSnapshotPreBarrier(long checkpointId) {
    // The watermark goes first, so the metrics of all that is reported closed are in this commit.
    long closed = emitClosedWatermark();
    Report report =
        new Report.Joined(
            getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
            side(Input.ORDERS),
            side(Input.PAYMENTS),
            closed,
            records.earliestTime(),
            clock.takeFlags());
    output.collect(ReportCodec.REPORTS, new StreamRecord<>(report));
  }

  private Report.Side side(Input input) {
    return new Report.Side(outcomes.takeCounts(input), clock.watermark(input));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    records.storeAll();
    clockState.update(List.of(clock.state()));
  }

  /**
   * Event time comes in pulses. Flink's watermarks would end it when a job is stopped with drain.
   */
  @Override
  public void processWatermark(Watermark ignored) {}

  @Override
  public void processWatermarkStatus(WatermarkStatus ignored) {}
}
