package io.paylake.join.interval;

import io.paylake.common.codec.ByteWriter;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One shard's index, from the hash of an order id to the next slice in which it is due. It is too
 * large for the processor's caches, so it is made to touch little: an id takes one slot, and
 * closing a slice changes no slot. Those that lead to a closed slice are dropped when the table is
 * rebuilt.
 */
final class OrderSliceIndex {
  private static final int LEAST_SLOTS = 64;

  /** Each holds a hash and, in its low half, a slice's number. Zero is free. Probing is linear. */
  private long[] slots = new long[LEAST_SLOTS];

  /** The open slices by number, which counts from one. */
  private List<@Nullable Slice> slices = newNumbering();

  private int usedSlots;
  private int openIds;

  /** Keeps {@link #prefetch} from being compiled away. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  /** Reads the slots of many hashes at once, so that their cache misses overlap. */
  void prefetch(int[] hashes, int count) {
    long sum = 0;
    for (int index = 0; index < count; index++) {
      sum += slots[firstSlot(hashes[index])];
    }
    fetched = sum;
  }

  /** Does the same for the ends of the slices that they lead to. */
  void prefetchTails(int[] hashes, int count) {
    long sum = 0;
    for (int index = 0; index < count; index++) {
      Slice next = slices.get((int) slots[firstSlot(hashes[index])]);
      ByteWriter tail = next == null ? null : next.tail;
      sum += tail == null ? 0 : tail.buffer()[tail.size() - 1];
    }
    fetched = sum;
  }

  @Nullable Slice get(int hash) {
    return slices.get((int) slots[slotOf(hash)]);
  }

  void put(int hash, Slice next) {
    if (Math.max(usedSlots, slices.size()) > slots.length - slots.length / 4) {
      rebuild();
    }
    int slot = slotOf(hash);
    usedSlots += slots[slot] == 0 ? 1 : 0;
    Slice former = slices.get((int) slots[slot]);
    if (former == null) {
      openIds++;
    } else {
      former.ids--;
    }
    next.ids++;
    slots[slot] = entry(hash, next);
  }

  /** Forgets all ids that lead to a slice. */
  void close(Slice slice) {
    slices.set(slice.number, null);
    openIds -= slice.ids;
    if (slots.length > LEAST_SLOTS && openIds < slots.length / 16) {
      rebuild();
    }
  }

  private void rebuild() {
    long[] formerSlots = slots;
    List<@Nullable Slice> formerSlices = slices;
    formerSlices.stream().filter(slice -> slice != null).forEach(slice -> slice.number = 0);
    slots = new long[Math.max(LEAST_SLOTS, openIds * 2 + openIds / 2)];
    slices = newNumbering();
    for (long entry : formerSlots) {
      Slice next = formerSlices.get((int) entry);
      if (next != null) {
        slots[slotOf(hashOf(entry))] = entry(hashOf(entry), next);
      }
    }
    usedSlots = openIds;
  }

  private long entry(int hash, Slice next) {
    if (next.number == 0) {
      next.number = slices.size();
      slices.add(next);
    }
    return (long) hash << Integer.SIZE | next.number;
  }

  /** Returns the slot that holds a hash, or else the free one where it belongs. */
  private int slotOf(int hash) {
    int slot = firstSlot(hash);
    while (slots[slot] != 0 && hashOf(slots[slot]) != hash) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  /** Mixed, so that hashes which differ in their low bits alone do not fill one run of slots. */
  private int firstSlot(int hash) {
    return (int) ((Integer.toUnsignedLong(HashCommon.mix(hash)) * slots.length) >>> Integer.SIZE);
  }

  private static int hashOf(long entry) {
    return (int) (entry >> Integer.SIZE);
  }

  private static List<@Nullable Slice> newNumbering() {
    return new ArrayList<>(Collections.nCopies(1, null));
  }
}
