package io.paylake.join.metrics;

import io.paylake.warehouse.stream.Handover;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function that keeps partial sums, and clears them at a handover, since the join then
 * closes their records again.
 */
final class ForgetAtHandover<I, O> extends KeyedProcessOperator<Long, I, O> {
  private final ListStateDescriptor<I> sums;
  private final @Nullable Handover handover;

  ForgetAtHandover(
      KeyedProcessFunction<Long, I, O> function,
      ListStateDescriptor<I> sums,
      @Nullable Handover handover) {
    super(function);
    this.sums = sums;
    this.handover = handover;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    if (Handover.isDue(handover, context.getRestoredCheckpointId())) {
      getKeyedStateBackend()
          .applyToAllKeys(
              VoidNamespace.INSTANCE,
              VoidNamespaceSerializer.INSTANCE,
              sums,
              (key, state) -> state.clear());
    }
  }
}
