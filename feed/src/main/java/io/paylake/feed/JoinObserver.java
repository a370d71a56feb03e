package io.paylake.feed;

import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.time.EventClock;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.Output;

/** How the feed and the alerts watch one subtask of the join. It has no effect on the rows. */
public interface JoinObserver {
  JoinObserver NONE = new JoinObserver() {};

  /** Makes the observer of a subtask, which may write to a side output. */
  interface Factory extends Serializable {
    JoinObserver create(TaskInfo task, EventClock clock, Output<?> output);
  }

  /** Returns an observer that passes each call to two. */
  static JoinObserver both(JoinObserver first, JoinObserver second) {
    return new JoinObserver() {
      @Override
      public void restored(int shard, PackedFact fact) {
        first.restored(shard, fact);
        second.restored(shard, fact);
      }

      @Override
      public void arrived(int shard, PackedFact fact) {
        first.arrived(shard, fact);
        second.arrived(shard, fact);
      }

      @Override
      public void stored(List<Verdict> orders, List<Payment> payments) {
        first.stored(orders, payments);
        second.stored(orders, payments);
      }

      @Override
      public void flush() {
        first.flush();
        second.flush();
      }
    };
  }

  /** Takes each record that is open at a restore, before any other call. */
  default void restored(int shard, PackedFact fact) {}

  /** Takes each record that is not late, once. */
  default void arrived(int shard, PackedFact fact) {}

  /** Takes the rows on their way to the tables. */
  default void stored(List<Verdict> orders, List<Payment> payments) {}

  /** Called after each reader's watermark, and before each watermark and each checkpoint. */
  default void flush() {}
}
