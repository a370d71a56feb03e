package io.paylake.join.interval;

import io.paylake.ingest.delivery.PackedFact;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open records of one shard, filed so that an order id's records close together.
 *
 * <p>An id's home is the earliest slice at which one of its records is due. The index knows ids
 * only by their hash, so two ids may share a home, which costs a refiling and nothing more.
 *
 * <p>A stray is a record that lies elsewhere than at home: the home has moved earlier, as when an
 * order comes after its payment, or the record is due too much later to bear on the home's closing.
 * Strays are filed again just in time. No record lies in a later slice than it is due in, so a
 * closing needs only the strays within the schedule's reach, however many an id has beyond it.
 */
final class Shard {
  private final int number;
  private final Schedule schedule;
  private final BlockStore store;
  private final Consumer<Slice> onNewSlice;
  private final Homes homes = new Homes();
  private final Long2ObjectOpenHashMap<Slice> slices = new Long2ObjectOpenHashMap<>();
  private final PriorityQueue<Slice> withStrays = new PriorityQueue<>(Slice.BY_CLOSING);

  /** The first slice whose closing may need a stray. */
  private long gatherBefore = Long.MAX_VALUE;

  Shard(int number, Schedule schedule, BlockStore store, Consumer<Slice> onNewSlice) {
    this.number = number;
    this.schedule = schedule;
    this.store = store;
    this.onNewSlice = onNewSlice;
  }

  void file(PackedFact fact, @Nullable Arrival arrival) throws Exception {
    long due = schedule.sliceOf(fact.isPayment(), fact.time());
    Slice home = homes.get(fact.idHash());
    if (home == null || due < home.id) {
      if (home != null) {
        noteStrays(home, due);
      }
      home = slice(due);
      homes.put(fact.idHash(), home);
    }
    Slice place = due > home.id + schedule.reach() ? slice(due) : home;
    if (place != home) {
      noteStrays(place, home.id);
    }
    store.append(place, fact, arrival);
  }

  /** Makes the index ready for ids that are about to be filed. */
  void expect(int[] idHashes, int count) {
    homes.fetch(idHashes, count);
  }

  /** Removes a slice, and returns the records within reach of the ids whose home it was. */
  Entries close(Slice slice) throws Exception {
    if (gatherBefore <= slice.id) {
      gather(slice.id + schedule.reach());
    }
    slices.remove(slice.id);
    homes.close(slice);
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
            Slice earlier = homes.get(entries.idHash());
            if (earlier == null) {
              homes.put(entries.idHash(), slice);
            } else if (earlier.id < id) {
              noteStrays(slice, earlier.id);
            }
          }
        });
  }

  void storeTails() throws Exception {
    for (Slice slice : slices.values()) {
      store.store(slice);
    }
  }

  private void noteStrays(Slice slice, long theirHome) {
    if (!slice.hasStrays) {
      slice.hasStrays = true;
      withStrays.add(slice);
    }
    gatherBefore = Math.min(gatherBefore, Math.max(theirHome, slice.id - schedule.reach()));
  }

  private void gather(long lastSlice) throws Exception {
    while (!withStrays.isEmpty() && withStrays.element().id <= lastSlice) {
      Slice slice = withStrays.remove();
      slice.hasStrays = false;
      for (Entries entries = store.take(slice); entries.next(); ) {
        file(entries, entries.arrival());
      }
    }
    gatherBefore =
        withStrays.isEmpty() ? Long.MAX_VALUE : withStrays.element().id - schedule.reach();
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
