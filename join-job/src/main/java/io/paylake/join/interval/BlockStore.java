package io.paylake.join.interval;

import static java.util.Objects.requireNonNull;

import io.paylake.common.codec.ByteWriter;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.element.Shards;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps slices' bytes. New entries gather on the heap, and go to keyed state as a new block at a
 * checkpoint or when memory is short. A block is never changed, so checkpoints stay incremental.
 */
final class BlockStore {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int BLOCK_NUMBER_BITS = 21;

  private final MapState<Long, byte[]> blocks;
  private final KeyContext keys;
  private final long heapBudgetBytes;
  private long bufferedBytes;

  /** Receives each stored block at a restore. */
  interface Visitor {
    void visit(long slice, BlockCursor entries);
  }

  BlockStore(MapState<Long, byte[]> blocks, KeyContext keys, long heapBudgetBytes) {
    this.blocks = blocks;
    this.keys = keys;
    this.heapBudgetBytes = heapBudgetBytes;
  }

  void append(Slice slice, PackedFact fact, @Nullable LateArrival arrival) throws Exception {
    if (slice.tail == null) {
      slice.tail = new ByteWriter();
    }
    ByteWriter tail = slice.tail;
    int before = tail.size();
    BlockCursor.append(fact, arrival, tail);
    bufferedBytes += tail.size() - before;
    if (tail.size() >= BLOCK_BYTES) {
      store(slice);
    }
  }

  boolean isOverBudget() {
    return bufferedBytes > heapBudgetBytes;
  }

  /** Moves a slice's tail, if it has one, to keyed state. */
  void store(Slice slice) throws Exception {
    ByteWriter tail = slice.tail;
    if (tail != null) {
      keys.setCurrentKey(Shards.key(slice.shard));
      blocks.put(key(slice, slice.storedBlocks++), tail.toByteArray());
      bufferedBytes -= tail.size();
      slice.tail = null;
    }
  }

  /** Removes everything in a slice, and returns it in the order in which it was added. */
  BlockCursor take(Slice slice) throws Exception {
    ByteWriter all = slice.tail == null ? new ByteWriter() : slice.tail;
    bufferedBytes -= all.size();
    slice.tail = null;
    if (slice.storedBlocks > 0) {
      ByteWriter tail = all;
      all = new ByteWriter();
      keys.setCurrentKey(Shards.key(slice.shard));
      for (int number = 0; number < slice.storedBlocks; number++) {
        byte[] block = requireNonNull(blocks.get(key(slice, number)));
        all.append(block, 0, block.length);
        blocks.remove(key(slice, number));
      }
      all.append(tail.buffer(), 0, tail.size());
      slice.storedBlocks = 0;
    }
    return new BlockCursor(all.buffer(), all.size());
  }

  /** Shows each entry of a slice, and leaves it there. */
  void forEachEntry(Slice slice, Consumer<PackedFact> visitor) throws Exception {
    keys.setCurrentKey(Shards.key(slice.shard));
    for (int number = 0; number < slice.storedBlocks; number++) {
      byte[] block = requireNonNull(blocks.get(key(slice, number)));
      new BlockCursor(block, block.length).forEach(visitor);
    }
    if (slice.tail != null) {
      new BlockCursor(slice.tail.buffer(), slice.tail.size()).forEach(visitor);
    }
  }

  void forEachBlock(int shard, Visitor visitor) throws Exception {
    keys.setCurrentKey(Shards.key(shard));
    List<Long> inOrder = new ArrayList<>();
    for (Map.Entry<Long, byte[]> block : blocks.entries()) {
      inOrder.add(block.getKey());
    }
    inOrder.sort(null);
    for (long key : inOrder) {
      byte[] block = requireNonNull(blocks.get(key));
      visitor.visit(key >> BLOCK_NUMBER_BITS, new BlockCursor(block, block.length));
    }
  }

  void clear(int shard) {
    keys.setCurrentKey(Shards.key(shard));
    blocks.clear();
  }

  private static long key(Slice slice, int number) {
    return slice.id << BLOCK_NUMBER_BITS | number;
  }
}
