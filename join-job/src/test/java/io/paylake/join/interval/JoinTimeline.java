package io.paylake.join.interval;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.feed.JoinObserver;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.element.Shards;
import io.paylake.ingest.element.SourceElement;
import io.paylake.ingest.time.ClockState;
import io.paylake.ingest.time.ReaderWatermark;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.commit.SubtaskReport;
import io.paylake.join.commit.SubtaskReportCodec;
import io.paylake.join.commit.TableRows;
import io.paylake.join.commit.TableRowsCodec;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.OpenFigures;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/** Plays records and watermarks to the subtasks of a join, and gathers what they emit. */
final class JoinTimeline implements AutoCloseable {
  final List<Verdict> orders = new ArrayList<>();
  final List<Payment> payments = new ArrayList<>();
  final List<LateRecord> late = new ArrayList<>();
  final List<Reject> rejects = new ArrayList<>();

  private final List<KeyedOneInputStreamOperatorTestHarness<Integer, SourceElement, TableRows>>
      subtasks = new ArrayList<>();
  private final Map<Input, Counts> counts = new EnumMap<>(Input.class);
  private final List<OpenFigures> open = new ArrayList<>();
  private long sealedUntil = Times.NONE;
  private long offset;

  JoinTimeline() throws Exception {
    start(1, null);
  }

  private void start(int parallelism, OperatorSubtaskState saved) throws Exception {
    int before = subtasks.size();
    close();
    for (int index = 0; index < parallelism; index++) {
      var start = ClockState.startingAt(Times.NONE, Times.NONE, Map.of());
      var subtask =
          new KeyedOneInputStreamOperatorTestHarness<Integer, SourceElement, TableRows>(
              new IntervalJoin(
                  Rules.DEFAULT,
                  RunMode.LIVE,
                  start,
                  null,
                  (task, clock, output) -> JoinObserver.NONE),
              element -> Shards.key(((SourceElement.ForShard) element).shard()),
              Types.INT,
              Shards.COUNT,
              parallelism,
              index);
      subtask.setup(TableRowsCodec.TYPE.serializer());
      if (saved != null) {
        subtask.initializeState(
            AbstractStreamOperatorTestHarness.repartitionOperatorState(
                saved, Shards.COUNT, before, parallelism, index));
      }
      subtask.open();
      subtasks.add(subtask);
    }
  }

  void send(Fact... facts) throws Exception {
    var builder = new ShardBatch.Builder();
    for (Fact fact : facts) {
      builder.add(fact, new SourcePosition("topic-0", offset++, Times.NONE));
      counts.merge(fact.input(), new Counts(1, 0, 0, 0, 0, 0, 0), Counts::plus);
    }
    List<ShardBatch> batches = new ArrayList<>();
    builder.flush(batches::add);
    for (ShardBatch batch : batches) {
      deliver(batch);
    }
    gather();
  }

  /** Moves both inputs' watermarks, and lets the join finish closing. */
  void watermark(long time) throws Exception {
    for (Input input : Input.values()) {
      var sender = new ReaderWatermark.Sender(input, 0, 1, 0, 1, 1, 1);
      var readerWatermark =
          new ReaderWatermark(sender, true, time, new TimeClusters(), List.of(), 0, 0, 0);
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        deliver(new SourceElement.ShardWatermark(shard, readerWatermark));
      }
    }
    for (var subtask : subtasks) {
      while (subtask.getProcessingTimeService().getNumActiveTimers() > 0) {
        subtask.setProcessingTime(subtask.getProcessingTime() + 1);
      }
    }
    gather();
    sealedUntil = Math.max(sealedUntil, Rules.DEFAULT.frontierAt(time));
  }

  private void deliver(SourceElement.ForShard element) throws Exception {
    int index =
        KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
            Shards.COUNT, subtasks.size(), element.shard());
    subtasks.get(index).processElement(new StreamRecord<>(element));
  }

  private void gather() {
    for (var subtask : subtasks) {
      for (TableRows rows : subtask.extractOutputValues()) {
        rows.orders().forEach(verdict -> requireUnsealed(verdict.order()));
        rows.payments().forEach(this::requireUnsealed);
        orders.addAll(rows.orders());
        payments.addAll(rows.payments());
        late.addAll(rows.late());
        rejects.addAll(rows.rejects());
      }
      subtask.getOutput().clear();
    }
  }

  private void requireUnsealed(Fact fact) {
    if (fact.time() < sealedUntil) {
      throw new AssertionError(fact + " was written into sealed time");
    }
  }

  /** Takes what the subtasks report before a checkpoint. */
  private void takeReports() throws Exception {
    counts.replaceAll((input, sums) -> sums.withOpen(0));
    open.clear();
    for (var subtask : subtasks) {
      subtask.prepareSnapshotPreBarrier(1);
      var reports = subtask.getSideOutput(SubtaskReportCodec.REPORTS);
      var report = (SubtaskReport.Joined) reports.remove().getValue();
      open.add(((SubtaskReport.Provisional) reports.remove().getValue()).figures());
      for (Input input : Input.values()) {
        counts.merge(input, report.inputs().get(input).counts(), Counts::plus);
      }
    }
  }

  /** Takes a checkpoint, which also brings the counts up to date. */
  OperatorSubtaskState checkpoint() throws Exception {
    takeReports();
    List<OperatorSubtaskState> states = new ArrayList<>();
    for (var subtask : subtasks) {
      states.add(subtask.snapshot(1, 1));
    }
    return AbstractStreamOperatorTestHarness.repackageState(
        states.toArray(OperatorSubtaskState[]::new));
  }

  void restart(int parallelism) throws Exception {
    start(parallelism, checkpoint());
  }

  Counts counts(Input input) throws Exception {
    checkpoint();
    return counts.get(input);
  }

  OpenFigures openFigures() throws Exception {
    takeReports();
    return OpenFigures.sum(open, ErasedUsers.NONE);
  }

  /** Returns the number of shards that have anything in state after a checkpoint. */
  int stateEntries() throws Exception {
    checkpoint();
    return subtasks.stream().mapToInt(subtask -> subtask.numKeyedStateEntries()).sum();
  }

  @Override
  public void close() throws Exception {
    for (var subtask : subtasks) {
      subtask.close();
    }
    subtasks.clear();
  }
}
