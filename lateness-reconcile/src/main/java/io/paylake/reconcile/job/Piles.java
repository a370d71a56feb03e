package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Many rows, packed in piles that are unpacked one at a time. As objects, a chunk's rows would
 * outlive the young generation and miss the cache at every step.
 */
final class Piles<T> {
  private static final int ROWS_IN_ONE_PILE = 2_000;

  private final Codec<T> codec;
  private final ByteWriter[] piles;

  Piles(Codec<T> codec, int expectedRows) {
    this.codec = codec;
    this.piles = new ByteWriter[1 + expectedRows / ROWS_IN_ONE_PILE];
    Arrays.setAll(piles, pile -> new ByteWriter());
  }

  /** Adds a row at a place from 0 up to {@code places}. Rows of one place share a pile. */
  void add(T row, long place, long places) {
    codec.write(row, piles[(int) (place * piles.length / places)]);
  }

  /** Hands over each pile, in the order of their places, and lets go of it. */
  void drain(Consumer<List<T>> action) {
    for (int pile = 0; pile < piles.length; pile++) {
      List<T> rows = new ArrayList<>(ROWS_IN_ONE_PILE);
      for (var in = new ByteReader(piles[pile].buffer(), piles[pile].size()); in.hasMore(); ) {
        rows.add(codec.read(in));
      }
      piles[pile] = new ByteWriter();
      action.accept(rows);
    }
  }
}
