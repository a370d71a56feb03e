package io.paylake.join.interval;

import io.paylake.common.Fact;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Rules;
import io.paylake.flink.KeyGroups;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.warehouse.stream.Handover;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * Builds a subtask's state anew after a restate, under rules by which its records are due in other
 * slices.
 */
record HandoverIntake(Handover handover, Rules rules, JoinState state, JoinOutput results) {
  private static final int RECORDS_IN_A_BATCH = 50_000;

  void takeOver(KeyGroups shards) throws Exception {
    var batches = new ShardBatch.Builder();
    for (int shard = shards.first(); shard <= shards.last(); shard++) {
      state.clearShard(
          shard,
          open -> {
            Fact converted = handover.convert(open);
            if (converted == null) {
              results.repeat(open, OrderMatcher.Repeat.SUPERSEDED);
            } else {
              batches.add(converted, SourcePosition.UNKNOWN);
            }
          });
      state.restoreShard(shard);
      batches.flush(this::add);
    }
    var waiting = new AtomicLong();
    Consumer<ShardBatch> addOwn =
        batch -> {
          if (shards.contains(batch.shard())) {
            for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
              results.read(record.input());
            }
            add(batch);
          }
        };
    handover.forEachRecord(
        rules,
        record -> {
          batches.add(record.fact(), SourcePosition.UNKNOWN);
          if (waiting.incrementAndGet() % RECORDS_IN_A_BATCH == 0) {
            batches.flush(addOwn);
          }
        });
    batches.flush(addOwn);
  }

  /** None of these records is late, since their time has been opened again. */
  private void add(ShardBatch batch) {
    try {
      state.add(batch, Times.NONE);
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }
}
