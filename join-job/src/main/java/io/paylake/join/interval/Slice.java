package io.paylake.join.interval;

import io.paylake.common.codec.ByteWriter;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The records of one shard that close together: blocks in keyed state, and the newest in a tail on
 * the heap.
 */
final class Slice {
  static final Comparator<Slice> BY_CLOSING = Comparator.comparingLong(slice -> slice.id);

  final int shard;
  final long id;
  int storedBlocks;

  /** Whether it holds records of ids whose next slice is another. */
  boolean hasDisplaced;

  /** Kept by {@link OrderSliceIndex}: its number there, and how many ids lead to it. */
  int number;

  int ids;
  @Nullable ByteWriter tail;

  Slice(int shard, long id) {
    this.shard = shard;
    this.id = id;
  }
}
