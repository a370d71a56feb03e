package io.paylake.flink;

import java.io.Serializable;
import java.util.OptionalLong;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;

/** Runs a keyed function, and may clear its state for all keys at a start. */
public final class ClearableOperator<I, O> extends KeyedProcessOperator<Long, I, O> {
  private final ListStateDescriptor<I> state;
  private final Condition clearWhen;

  /** Decides by the id of the checkpoint that is restored. */
  public interface Condition extends Serializable {
    boolean holds(OptionalLong restoredCheckpoint);
  }

  public ClearableOperator(
      KeyedProcessFunction<Long, I, O> function,
      ListStateDescriptor<I> state,
      Condition clearWhen) {
    super(function);
    this.state = state;
    this.clearWhen = clearWhen;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    if (clearWhen.holds(context.getRestoredCheckpointId())) {
      getKeyedStateBackend()
          .applyToAllKeys(
              VoidNamespace.INSTANCE,
              VoidNamespaceSerializer.INSTANCE,
              state,
              (key, own) -> own.clear());
    }
  }
}
