package io.paylake.join.metrics;

import io.paylake.common.Times;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.Rules;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.StateCodec;
import io.paylake.flink.ClearableOperator;
import io.paylake.ingest.flink.CodecType;
import io.paylake.join.commit.TableRows;
import io.paylake.warehouse.stream.Handover;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a minute's partial sums until the join holds none of its attempts, and then makes its rows.
 */
final class SumAttempts extends KeyedProcessFunction<Long, AttemptMetrics, TableRows> {
  static final CodecType<AttemptMetrics> TYPE =
      new CodecType<>(AttemptMetrics.class, new StoredForm());

  private final long skewMillis;
  private transient ListState<AttemptMetrics> waiting;

  private SumAttempts(Rules rules) {
    this.skewMillis = rules.skewMillis();
  }

  /** The sums are cleared at a handover, since the join then closes their records again. */
  static OneInputStreamOperator<AttemptMetrics, TableRows> operator(
      Rules rules, @Nullable Handover handover) {
    return new ClearableOperator<>(
        new SumAttempts(rules), descriptor(), restored -> Handover.isDue(handover, restored));
  }

  private static ListStateDescriptor<AttemptMetrics> descriptor() {
    return new ListStateDescriptor<>("sums", TYPE.serializer());
  }

  @Override
  public void open(OpenContext context) {
    waiting = getRuntimeContext().getListState(descriptor());
  }

  @Override
  public void processElement(AttemptMetrics sums, Context context, Collector<TableRows> out)
      throws Exception {
    waiting.add(sums);
    context.timerService().registerEventTimeTimer(dueAt(context.getCurrentKey()));
  }

  /** The watermark is that of the closed orders, and an attempt is held the skew longer. */
  private long dueAt(long minute) {
    return minute + Times.MINUTE + skewMillis - 1;
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<TableRows> out)
      throws Exception {
    // A timer that was set under another skew outlives a restate.
    if (time == dueAt(context.getCurrentKey())) {
      var tally = new AttemptTally();
      waiting.get().forEach(tally::add);
      waiting.clear();
      var rows = TableRows.empty();
      rows.attempts().addAll(tally.take());
      out.collect(rows);
    }
  }

  /** Partial sums on the wire and in a checkpoint. */
  public static final class StoredForm implements StateCodec<AttemptMetrics> {
    @Override
    public String id() {
      return "attempt-sums";
    }

    @Override
    public int version() {
      return 1;
    }

    @Override
    public void write(AttemptMetrics sums, ByteWriter out) {
      sums.write(out);
    }

    @Override
    public AttemptMetrics read(ByteReader in, int version) {
      return AttemptMetrics.read(in);
    }
  }
}
