package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.common.answer.Rules;
import io.paylake.ingest.delivery.Batch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;

/** The join itself, over the shards of one subtask: takes records in, and closes what is due. */
final class OpenRecords {
  private final long latenessMillis;
  private final Schedule schedule;
  private final BlockStore store;
  private final Outcomes outcomes;
  private final JoinObserver observer;
  private final SliceCloser closer;
  private final Map<Integer, Shard> shards = new HashMap<>();
  private final PriorityQueue<Slice> byClosing = new PriorityQueue<>(Slice.BY_CLOSING);
  private final IntArrayList idHashes = new IntArrayList();
  private long earliestTime = Long.MAX_VALUE;

  OpenRecords(
      Rules rules, Schedule schedule, BlockStore store, Outcomes outcomes, JoinObserver observer) {
    this.latenessMillis = rules.latenessMillis();
    this.schedule = schedule;
    this.store = store;
    this.outcomes = outcomes;
    this.observer = observer;
    this.closer = new SliceCloser(new Settlement(rules, schedule, outcomes), outcomes);
  }

  /** Takes charge of a shard, with whatever state holds of it. */
  void adopt(int number) throws Exception {
    var shard = new Shard(number, schedule, store, byClosing::add);
    shards.put(number, shard);
    shard.restore(
        fact -> {
          outcomes.opened(fact.isPayment());
          observer.restored(number, fact);
        });
  }

  void add(Batch batch, long watermark) throws Exception {
    Shard shard = requireNonNull(shards.get(batch.shard()));
    idHashes.clear();
    for (Batch.Cursor record = batch.cursor(); record.next(); ) {
      idHashes.add(record.idHash());
    }
    shard.expect(idHashes.elements(), idHashes.size());
    for (Batch.Cursor record = batch.cursor(); record.next(); ) {
      boolean payment = record.isPayment();
      long time = record.time();
      if (schedule.isLate(payment, time, watermark)) {
        outcomes.late(record.fact(), new Arrival(watermark, record.position()));
      } else {
        boolean straggler = payment && watermark > time + latenessMillis;
        shard.file(record, straggler ? new Arrival(watermark, record.position()) : null);
        outcomes.opened(payment);
        observer.arrived(batch.shard(), record);
        earliestTime = Math.min(earliestTime, time);
      }
    }
    if (store.isOverBudget()) {
      storeAll();
    }
  }

  boolean hasDue(long watermark) {
    return closedWatermark(watermark) < watermark;
  }

  /** Closes the slice that is due first. */
  void closeNext() throws Exception {
    Slice slice = byClosing.remove();
    closer.close(requireNonNull(shards.get(slice.shard)), slice);
  }

  /** Returns the greatest watermark, up to this one, at which nothing is due. */
  long closedWatermark(long watermark) {
    Slice first = byClosing.peek();
    return first == null ? watermark : Math.min(watermark, schedule.closesAt(first.id) - 1);
  }

  /** Returns the least event time taken in since the start, or {@code Long.MAX_VALUE}. */
  long earliestTime() {
    return earliestTime;
  }

  /** Moves everything that is only on the heap to keyed state. */
  void storeAll() throws Exception {
    for (Shard shard : shards.values()) {
      shard.storeTails();
    }
  }
}
