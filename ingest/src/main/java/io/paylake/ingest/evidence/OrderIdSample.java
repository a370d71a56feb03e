package io.paylake.ingest.evidence;

import io.paylake.common.Times;
import java.util.Arrays;

/**
 * Matches payments to orders for a sample of the order ids, in fixed memory and for days rather
 * than a window. That tells how long customers take to pay, and how many payments name no known
 * order.
 *
 * <p>Each slot keeps the id with the least hash that it has seen. So an id is in the sample if its
 * hash is no greater than its slot's, which is as likely for a known id as for an unknown one. The
 * sample would thin out for ever, so a second table fills beside the first, and replaces it after
 * two days.
 */
public final class OrderIdSample {
  private static final int ALL_SLOTS = 1 << 18;
  private static final int LEAST_SLOTS = 1 << 14;
  private static final long MEMORY_MILLIS = 2 * Times.DAY;
  private static final long TICK_MILLIS = 100;
  private static final long IS_ORDER = 1L << 31;
  private static final long IS_ORPHAN = 1L << 30;
  private static final int TIME_BITS = 30;

  /**
   * From the top: the rank of the id's hash, two flags, and the low bits of its first record's
   * time. Zero is free.
   */
  private long[] slots;

  private long[] nextSlots;
  private long nextSince = Times.NONE;
  private long nextIds;

  /** Keeps {@link #prefetch} from being compiled away. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  private final ShopTraffic traffic;

  OrderIdSample(ShopTraffic traffic, int subtasks) {
    this.traffic = traffic;
    this.slots = new long[Math.max(LEAST_SLOTS, Integer.highestOneBit(ALL_SLOTS / subtasks))];
    this.nextSlots = new long[slots.length];
  }

  /** Reads the slots of many hashes at once, so that their cache misses overlap. */
  public void prefetch(int[] idHashes, int count) {
    long sum = 0;
    for (int index = 0; index < count; index++) {
      sum += nextSlots[slotOf(idHashes[index])];
    }
    fetched = sum;
  }

  /** Returns whether a record's id is in the sample, as few are in a busy shop. */
  public boolean takes(int idHash) {
    // The next table has seen fewer ids, so it takes all that the first does.
    return fits(nextSlots, idHash);
  }

  private static boolean fits(long[] table, int idHash) {
    long entry = table[idHash & (table.length - 1)];
    return entry == 0 || rankOf(idHash) <= entry >>> Integer.SIZE;
  }

  /**
   * Moves on to the next table if it is due. A small shop never fills one, and so forgets no order.
   */
  void advance(long watermark) {
    nextSince = nextSince == Times.NONE ? watermark : nextSince;
    if (watermark - nextSince > MEMORY_MILLIS && nextIds > slots.length / 4) {
      long[] former = slots;
      slots = nextSlots;
      nextSlots = former;
      Arrays.fill(nextSlots, 0);
      nextSince = watermark;
      nextIds = 0;
    }
  }

  /** Takes an order that is in the sample. */
  public void addOrder(int idHash, long time) {
    long entry = slots[slotOf(idHash)];
    if (holds(entry, idHash) && (entry & IS_ORDER) == 0) {
      traffic.paymentFoundOrder(time - millisSince(entry, time), time, (entry & IS_ORPHAN) != 0);
    }
    put(idHash, IS_ORDER, time);
  }

  /**
   * Takes a payment that is in the sample.
   *
   * @param surelyNew false for an update that may be of a payment which is stored already
   */
  public void addPayment(int idHash, long time, boolean surelyNew) {
    long entry = slots[slotOf(idHash)];
    if (!fits(slots, idHash)) {
      return;
    }
    if (!holds(entry, idHash)) {
      put(idHash, traffic.paymentWithoutOrder(time, surelyNew) ? IS_ORPHAN : 0, time);
    } else if ((entry & IS_ORDER) != 0) {
      traffic.paymentOfOrder(time, time - millisSince(entry, time));
    }
  }

  /** Takes an order that was counted before a restore. */
  public void restoreOrder(int idHash, long time) {
    if (takes(idHash)) {
      put(idHash, IS_ORDER, time);
    }
  }

  private void put(int idHash, long flags, long time) {
    long entry =
        rankOf(idHash) << Integer.SIZE | flags | (time / TICK_MILLIS & (1L << TIME_BITS) - 1);
    nextSlots[slotOf(idHash)] = entry;
    nextIds++;
    if (fits(slots, idHash)) {
      slots[slotOf(idHash)] = entry;
    }
  }

  private static boolean holds(long entry, int idHash) {
    return entry != 0 && entry >>> Integer.SIZE == rankOf(idHash);
  }

  /** The low bits of two times give their distance, if that is under a year and a half. */
  private static long millisSince(long entry, long time) {
    int unused = Long.SIZE - TIME_BITS;
    return ((time / TICK_MILLIS - entry) << unused >> unused) * TICK_MILLIS;
  }

  private int slotOf(int idHash) {
    return idHash & (slots.length - 1);
  }

  private static long rankOf(int idHash) {
    return Integer.toUnsignedLong(idHash);
  }
}
