package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Closes a slice: groups its records by order id, settles each id, and refiles what stays open. */
final class SliceCloser {
  private static final Comparator<Unpacked> BY_ORDER_ID =
      Comparator.comparing(record -> record.fact().orderId());

  private final Settlement settlement;
  private final Outcomes outcomes;
  private final LongArrayList hashesAndOffsets = new LongArrayList();
  private final List<Unpacked> sameHash = new ArrayList<>();
  private final List<Fact> stillOpen = new ArrayList<>();

  private record Unpacked(Fact fact, @Nullable Arrival arrival, int offset) {}

  SliceCloser(Settlement settlement, Outcomes outcomes) {
    this.settlement = settlement;
    this.outcomes = outcomes;
  }

  void close(Shard shard, Slice slice) throws Exception {
    Entries entries = shard.close(slice);
    hashesAndOffsets.clear();
    while (entries.next()) {
      outcomes.takenFromState(entries.isPayment());
      hashesAndOffsets.add((long) entries.idHash() << Integer.SIZE | entries.offset());
    }
    long[] sorted = hashesAndOffsets.elements();
    int size = hashesAndOffsets.size();
    Arrays.sort(sorted, 0, size);
    for (int index = 0; index < size; ) {
      int hash = hashOf(sorted[index]);
      for (; index < size && hashOf(sorted[index]) == hash; index++) {
        entries.moveTo((int) sorted[index]);
        sameHash.add(new Unpacked(entries.fact(), entries.arrival(), entries.offset()));
      }
      settleEachId(slice.id);
      if (!stillOpen.isEmpty()) {
        refile(shard, entries);
      }
      sameHash.clear();
    }
  }

  private static int hashOf(long hashAndOffset) {
    return (int) (hashAndOffset >> Integer.SIZE);
  }

  private void settleEachId(long slice) {
    sameHash.sort(BY_ORDER_ID);
    for (int index = 0; index < sameHash.size(); index++) {
      Unpacked record = sameHash.get(index);
      settlement.add(record.fact(), record.arrival());
      if (index + 1 == sameHash.size()
          || BY_ORDER_ID.compare(record, sameHash.get(index + 1)) != 0) {
        settlement.close(slice, stillOpen::add);
      }
    }
  }

  private void refile(Shard shard, Entries entries) throws Exception {
    var records = new IdentityHashMap<Fact, Unpacked>(sameHash.size());
    sameHash.forEach(record -> records.put(record.fact(), record));
    for (Fact fact : stillOpen) {
      entries.moveTo(requireNonNull(records.get(fact)).offset());
      shard.file(entries, entries.arrival());
      outcomes.opened(entries.isPayment());
    }
    stillOpen.clear();
  }
}
