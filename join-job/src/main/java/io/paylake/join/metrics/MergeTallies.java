package io.paylake.join.metrics;

import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.flink.ClearableOperator;
import io.paylake.warehouse.stream.Handover;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Keeps one key's tallies until their minute has closed, and then merges them and counts users. */
final class MergeTallies extends KeyedProcessFunction<Long, PartialTally, PartialTally> {
  private final Rules rules;
  private transient ListState<PartialTally> waiting;

  private MergeTallies(Rules rules) {
    this.rules = rules;
  }

  /** The sums are cleared at a handover, since the join then closes their records again. */
  static OneInputStreamOperator<PartialTally, PartialTally> operator(
      Rules rules, @Nullable Handover handover) {
    return new ClearableOperator<>(
        new MergeTallies(rules), descriptor(), restored -> Handover.isDue(handover, restored));
  }

  private static ListStateDescriptor<PartialTally> descriptor() {
    return new ListStateDescriptor<>("tallies", PartialTally.TYPE.serializer());
  }

  @Override
  public void open(OpenContext context) {
    waiting = getRuntimeContext().getListState(descriptor());
  }

  @Override
  public void processElement(PartialTally partial, Context context, Collector<PartialTally> out)
      throws Exception {
    waiting.add(partial);
    context.timerService().registerEventTimeTimer(partial.minute() + Times.MINUTE - 1);
  }

  @Override
  public void onTimer(long lastInstant, OnTimerContext context, Collector<PartialTally> out)
      throws Exception {
    var merged = new Tally(rules);
    for (PartialTally partial : waiting.get()) {
      merged.merge(partial.tally());
    }
    waiting.clear();
    merged.countUsers();
    out.collect(new PartialTally(Times.minuteOf(lastInstant), 0, merged.toBytes()));
  }
}
