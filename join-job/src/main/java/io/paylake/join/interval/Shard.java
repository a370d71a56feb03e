package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.ingest.delivery.PackedFact;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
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
  private final Int2ObjectOpenHashMap<Slice> homes = new Int2ObjectOpenHashMap<>();
  private final Long2ObjectOpenHashMap<Slice> slices = new Long2ObjectOpenHashMap<>();

  /** Former homes, as when a payment came before its order. They are emptied just in time. */
  private final Set<Slice> vacated = new LinkedHashSet<>();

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

  /** Removes a slice, and returns every record of the ids whose home it is. */
  Entries close(Slice slice) throws Exception {
    if (gatherBefore <= slice.id) {
      gather();
    }
    slices.remove(slice.id);
    return store.take(slice);
  }

  /** Forgets the home of ids that were just closed, before what stays open is filed again. */
  void forget(int idHash) {
    homes.remove(idHash);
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
            Slice earlier = homes.putIfAbsent(entries.idHash(), slice);
            if (earlier != null && earlier.id < id) {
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
    vacated.add(former);
    gatherBefore = Math.min(gatherBefore, newHome);
  }

  private void gather() throws Exception {
    for (Slice former : vacated) {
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
