package io.paylake.join.interval;

import io.paylake.ingest.delivery.PackedFact;
import io.paylake.join.clock.EventClock;
import io.paylake.join.flow.Rows;
import java.io.Serializable;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.Output;

/** Watches one subtask of the join. It has no state of its own, and no effect on the rows. */
public interface JoinObserver {
  JoinObserver NONE = new JoinObserver() {};

  /** Makes the observer of a subtask, which may write to a side output. */
  interface Factory extends Serializable {
    JoinObserver create(TaskInfo task, EventClock clock, Output<?> output);
  }

  /** Takes each record that is open at a restore, before any other call. */
  default void restored(int shard, PackedFact fact) {}

  /** Takes each record that is not late, once. */
  default void arrived(int shard, PackedFact fact) {}

  /** Takes the rows on their way to the tables. */
  default void decided(Rows rows) {}

  /** Called after each pulse, and before each watermark and each checkpoint. */
  default void flush() {}
}
