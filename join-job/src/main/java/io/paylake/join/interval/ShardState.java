package io.paylake.join.interval;

import io.paylake.ingest.element.PackedFact;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open records of one shard, kept in slices so that the records of an order id close together.
 *
 * <p>An id's <em>next slice</em> is the earliest in which one of its records is due. The {@link
 * OrderSliceIndex} names it, and the id's new records are added to it. The index knows an id only
 * by its hash, so two ids may share an entry. A record is then put back once more, and that is all.
 *
 * <p>A record is <em>displaced</em> when it lies in another slice. Either the next slice has become
 * an earlier one, as when an order comes after its payment, or the record is due too much later to
 * matter when the next slice closes. Displaced records are moved just before they are needed. No
 * record lies in a later slice than it is due in, so a closing needs only the displaced records
 * within the schedule's lookahead, however many an id has beyond it.
 */
final class ShardState {
  private final int number;
  private final SliceSchedule schedule;
  private final BlockStore store;
  private final Consumer<Slice> onNewSlice;
  private final OrderSliceIndex index = new OrderSliceIndex();
  private final Long2ObjectOpenHashMap<Slice> slices = new Long2ObjectOpenHashMap<>();
  private final PriorityQueue<Slice> withDisplaced = new PriorityQueue<>(Slice.BY_CLOSING);

  /** The first slice whose closing may need a displaced record. */
  private long moveBefore = Long.MAX_VALUE;

  ShardState(int number, SliceSchedule schedule, BlockStore store, Consumer<Slice> onNewSlice) {
    this.number = number;
    this.schedule = schedule;
    this.store = store;
    this.onNewSlice = onNewSlice;
  }

  void add(PackedFact fact, int idHash, @Nullable LateArrival arrival) throws Exception {
    long due = schedule.sliceOf(fact.input(), fact.time());
    Slice next = index.get(idHash);
    if (next == null || due < next.id) {
      if (next != null) {
        noteDisplaced(next, due);
      }
      next = slice(due);
      index.put(idHash, next);
    }
    Slice target = due > next.id + schedule.lookahead() ? slice(due) : next;
    if (target != next) {
      noteDisplaced(target, next.id);
    }
    store.append(target, fact, arrival);
  }

  /** Makes the index ready for ids that are about to be added. */
  void prefetch(int[] idHashes, int count) {
    index.prefetch(idHashes, count);
  }

  /** Removes a slice, and returns all records that matter for the ids whose next slice it was. */
  BlockCursor take(Slice slice) throws Exception {
    if (moveBefore <= slice.id) {
      moveDisplaced(slice.id + schedule.lookahead());
    }
    slices.remove(slice.id);
    index.close(slice);
    return store.take(slice);
  }

  /** Rebuilds the index from state, and shows each record to a counter. */
  void restore(Consumer<PackedFact> onRecord) throws Exception {
    store.forEachBlock(
        number,
        (id, entries) -> {
          Slice slice = slice(id);
          slice.storedBlocks++;
          while (entries.next()) {
            onRecord.accept(entries);
            Slice earlier = index.get(entries.idHash());
            if (earlier == null) {
              index.put(entries.idHash(), slice);
            } else if (earlier.id < id) {
              noteDisplaced(slice, earlier.id);
            }
          }
        });
  }

  int number() {
    return number;
  }

  void forEachRecord(Consumer<PackedFact> visitor) throws Exception {
    for (Slice slice : slices.values()) {
      store.forEachEntry(slice, visitor);
    }
  }

  void storeTails() throws Exception {
    for (Slice slice : slices.values()) {
      store.store(slice);
    }
  }

  private void noteDisplaced(Slice slice, long theirNext) {
    if (!slice.hasDisplaced) {
      slice.hasDisplaced = true;
      withDisplaced.add(slice);
    }
    moveBefore = Math.min(moveBefore, Math.max(theirNext, slice.id - schedule.lookahead()));
  }

  private void moveDisplaced(long lastSlice) throws Exception {
    while (!withDisplaced.isEmpty() && withDisplaced.element().id <= lastSlice) {
      Slice slice = withDisplaced.remove();
      slice.hasDisplaced = false;
      addAgain(store.take(slice));
    }
    moveBefore =
        withDisplaced.isEmpty()
            ? Long.MAX_VALUE
            : withDisplaced.element().id - schedule.lookahead();
  }

  private void addAgain(BlockCursor entries) throws Exception {
    var idHashes = new IntArrayList();
    while (entries.next()) {
      idHashes.add(entries.idHash());
    }
    index.prefetch(idHashes.elements(), idHashes.size());
    index.prefetchTails(idHashes.elements(), idHashes.size());
    entries.rewind();
    for (int number = 0; entries.next(); number++) {
      add(entries, idHashes.getInt(number), entries.arrival());
    }
  }

  private Slice slice(long id) {
    Slice slice = slices.get(id);
    if (slice == null) {
      slice = new Slice(number, id);
      slices.put(id, slice);
      onNewSlice.accept(slice);
    }
    return slice;
  }
}
