package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.ingest.delivery.PackedFact;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open records of one shard, filed so that an order id's records close together.
 *
 * <p>An id's home is the earliest slice at which one of its records is due. The index knows ids
 * only by their hash, so two ids may share a home, which costs a refiling and nothing more.
 */
final class Shard {
  private final int number;
  private final Schedule schedule;
  private final BlockStore store;
  private final Consumer<Slice> onNewSlice;
  private final Homes homes = new Homes();
  private final Long2ObjectOpenHashMap<Slice> slices = new Long2ObjectOpenHashMap<>();

  /** Former homes, as when a payment came before its order. They are emptied just in time. */
  private final List<Slice> vacated = new ArrayList<>();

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
        vacate(home, due);
      }
      home = slice(due);
      homes.put(fact.idHash(), home);
    }
    store.append(home, fact, arrival);
  }

  /** Makes the index ready for ids that are about to be filed. */
  void expect(int[] idHashes, int count) {
    homes.fetch(idHashes, count);
  }

  /** Removes a slice, and returns every record of the ids whose home it was. */
  Entries close(Slice slice) throws Exception {
    if (gatherBefore <= slice.id) {
      gather();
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
              vacate(slice, earlier.id);
            }
          }
        });
  }

  void storeTails() throws Exception {
    for (Slice slice : slices.values()) {
      store.store(slice);
    }
  }

  private void vacate(Slice former, long newHome) {
    if (!former.vacated) {
      former.vacated = true;
      vacated.add(former);
    }
    gatherBefore = Math.min(gatherBefore, newHome);
  }

  private void gather() throws Exception {
    for (Slice former : vacated) {
      former.vacated = false;
      Entries entries = store.take(former);
      while (entries.next()) {
        store.append(requireNonNull(homes.get(entries.idHash())), entries, entries.arrival());
      }
    }
    vacated.clear();
    gatherBefore = Long.MAX_VALUE;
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
