package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.TimeClusters;
import io.paylake.feed.JoinObserver;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.ingest.evidence.OrderIdSample;
import io.paylake.warehouse.stream.OpenFigures;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** The join itself, over the shards of one subtask: takes records in, and closes what is due. */
final class JoinState {

  private final SliceSchedule schedule;
  private final BlockStore store;
  private final JoinOutput results;
  private final JoinObserver observer;
  private final Rules rules;
  private final OrderIdSample sample;
  private final SliceCloser closer;
  private final Map<Integer, ShardState> shards = new HashMap<>();
  private final PriorityQueue<Slice> byClosing = new PriorityQueue<>(Slice.BY_CLOSING);
  private final IntArrayList idHashes = new IntArrayList();
  private long earliestTime = Long.MAX_VALUE;

  JoinState(
      Rules rules,
      SliceSchedule schedule,
      BlockStore store,
      JoinOutput results,
      JoinObserver observer,
      OrderIdSample sample) {
    this.rules = rules;
    this.sample = sample;

    this.schedule = schedule;
    this.store = store;
    this.results = results;
    this.observer = observer;
    this.closer = new SliceCloser(rules, schedule, results);
  }

  /** Adds a shard to this subtask, with the records that keyed state holds of it. */
  void restoreShard(int number) throws Exception {
    var shard = new ShardState(number, schedule, store, byClosing::add);
    shards.put(number, shard);
    shard.restore(
        fact -> {
          results.enteredState(fact.input());
          observer.restored(number, fact);
          if (fact.input() == Input.ORDERS) {
            sample.restoreOrder(fact.idHash(), fact.time());
          }
        });
  }

  /** Takes every record of a shard that is not yet restored out of keyed state. */
  void clearShard(int number, Consumer<Fact> records) throws Exception {
    store.forEachBlock(
        number, (slice, entries) -> entries.forEach(packed -> records.accept(packed.fact())));
    store.clear(number);
  }

  void add(ShardBatch batch, long watermark) throws Exception {
    ShardState shard = requireNonNull(shards.get(batch.shard()));
    idHashes.clear();
    for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
      idHashes.add(record.idHash());
    }
    sample.prefetch(idHashes.elements(), idHashes.size());
    shard.prefetch(idHashes.elements(), idHashes.size());
    int index = 0;
    for (ShardBatch.Cursor record = batch.cursor(); record.next(); index++) {
      int idHash = idHashes.getInt(index);
      if (sample.takes(idHash)) {
        addToSample(idHash, record);
      }
      Input input = record.input();
      long time = record.time();
      if (schedule.isLate(input, time, watermark)) {
        closer.setAside(record.fact(), new LateArrival(watermark, record.position()));
      } else {
        boolean behind = schedule.mayHaveMissedOrder(input, time, watermark);
        shard.add(record, idHash, behind ? new LateArrival(watermark, record.position()) : null);
        results.enteredState(input);
        observer.arrived(batch.shard(), record);
        earliestTime = Math.min(earliestTime, time);
      }
    }
    if (store.isOverBudget()) {
      storeAll();
    }
  }

  private void addToSample(int idHash, PackedFact record) {
    if (record.input() == Input.ORDERS) {
      sample.addOrder(idHash, record.time());
    } else if (record.fact() instanceof Payment payment
        && !payment.failed()
        && !rules.isOverdueUpdate(payment)) {
      sample.addPayment(idHash, payment.time(), !Rules.mayBeStoredAlready(payment));
    }
  }

  /**
   * Rejects all that is still open after a drain, which has closed everything but the stray times.
   */
  void rejectAll(List<TimeClusters.Sighting> strays) throws Exception {
    while (!byClosing.isEmpty()) {
      Slice slice = byClosing.remove();
      for (BlockCursor open = requireNonNull(shards.get(slice.shard)).take(slice); open.next(); ) {
        Fact fact = open.fact();
        results.leftState(fact.input());
        results.stray(
            fact,
            strays.stream()
                .filter(each -> each.isOf(fact))
                .map(TimeClusters.Sighting::position)
                .findFirst()
                .orElse(null));
      }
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

  OpenFigures countOpen() throws Exception {
    long open = results.open(Input.ORDERS) + results.open(Input.PAYMENTS);
    return OpenRecordsCensus.of(shards.values(), open, rules);
  }

  /** Moves everything that is only on the heap to keyed state. */
  void storeAll() throws Exception {
    for (ShardState shard : shards.values()) {
      shard.storeTails();
    }
  }
}
