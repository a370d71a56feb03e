package io.paylake.ingest.element;

import io.paylake.common.codec.ByteReader;
import io.paylake.flink.KeyGroups;

/**
 * Spreads order ids over a fixed number of shards, one for each of Flink's key groups. Savepoints
 * depend on the count and on the hash.
 */
public final class Shards {
  /** The number of shards, and the job's maximum parallelism. */
  public static final int COUNT = 128;

  private static final Integer[] KEYS = oneKeyForEachGroup();

  private Shards() {}

  /** Returns the Flink key whose key group is the shard. */
  public static Integer key(int shard) {
    return KEYS[shard];
  }

  public static int of(long idHash) {
    return (int) ((idHash >>> Integer.SIZE) % COUNT);
  }

  /** Hashes the order id that a reader stands before, without making it a string. */
  public static long hashOrderId(ByteReader fact) {
    int length = fact.readSize() - 1;
    byte[] bytes = fact.buffer();
    long hash = 0xcbf29ce484222325L;
    for (int index = fact.position(), end = index + length; index < end; index++) {
      hash = (hash ^ (bytes[index] & 0xFF)) * 0x100000001b3L;
    }
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    return hash ^ (hash >>> 29);
  }

  private static Integer[] oneKeyForEachGroup() {
    Integer[] keys = new Integer[COUNT];
    for (int key = 0, missing = COUNT; missing > 0; key++) {
      int group = KeyGroups.groupOf(key, COUNT);
      if (keys[group] == null) {
        keys[group] = key;
        missing--;
      }
    }
    return keys;
  }
}
