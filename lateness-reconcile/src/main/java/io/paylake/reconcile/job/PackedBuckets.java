package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Many rows, packed in buckets that are unpacked one at a time. As objects, a chunk's rows would
 * outlive the young generation and miss the cache at every step.
 */
final class PackedBuckets<T> {
  private static final int ROWS_IN_ONE_BUCKET = 2_000;

  private final Codec<T> codec;
  private final ByteWriter[] buckets;

  PackedBuckets(Codec<T> codec, int expectedRows) {
    this.codec = codec;
    this.buckets = new ByteWriter[1 + expectedRows / ROWS_IN_ONE_BUCKET];
    Arrays.setAll(buckets, bucket -> new ByteWriter());
  }

  /** Adds a row at a position below {@code positions}. Rows of one position share a bucket. */
  void add(T row, long position, long positions) {
    codec.write(row, buckets[(int) (position * buckets.length / positions)]);
  }

  /** Hands over each bucket, in the order of their positions, and lets go of it. */
  void drain(Consumer<List<T>> action) {
    for (int bucket = 0; bucket < buckets.length; bucket++) {
      List<T> rows = new ArrayList<>(ROWS_IN_ONE_BUCKET);
      for (var in = new ByteReader(buckets[bucket].buffer(), buckets[bucket].size());
          in.hasMore(); ) {
        rows.add(codec.read(in));
      }
      buckets[bucket] = new ByteWriter();
      action.accept(rows);
    }
  }
}
