package io.paylake.common.answer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All records of an even share of the order ids, however many records there are. Since the id alone
 * decides, an order is sampled together with its repeats and its payments.
 *
 * @param <T> what is kept of a record
 */
public final class IdSample<T> {

  private static final int MOST_IDS = 4_000;
  private static final int MOST_FOR_ONE_ID = 20;

  private final Map<String, List<T>> byId = new LinkedHashMap<>();
  private volatile int hashMask;

  /** Returns whether the records of this id are wanted. */
  public boolean takes(String orderId) {
    return (((orderId.hashCode() * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & hashMask) == 0;
  }

  /** Adds a record, if its id is wanted. Any thread may call this. */
  public void add(String orderId, T record) {
    if (takes(orderId)) {
      keep(orderId, record);
    }
  }

  private synchronized void keep(String orderId, T record) {
    List<T> records = byId.computeIfAbsent(orderId, id -> new ArrayList<>(2));
    if (records.size() < MOST_FOR_ONE_ID) {
      records.add(record);
    }
    if (byId.size() > MOST_IDS && hashMask != Integer.MAX_VALUE) {
      hashMask = 2 * hashMask + 1;
      byId.keySet().removeIf(id -> !takes(id));
    }
  }

  /** Returns the records of each sampled id. */
  public synchronized List<List<T>> groups() {
    return byId.entrySet().stream()
        .filter(id -> takes(id.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }
}
