package io.paylake.reconcile.job;

import java.io.Serializable;

/**
 * How a run's work is cut up.
 *
 * @param parallelism the tasks that run at once
 * @param chunkRows the orders and payments that one task judges in memory at a time
 */
public record Sizing(int parallelism, int chunkRows) implements Serializable {
  /** About three times what a row occupies at worst, when a whole chunk is unpacked at once. */
  private static final long HEAP_BYTES_PER_ROW = 1000;

  private static final int MOST_CHUNK_ROWS = 1_000_000;

  /** Fits the chunks to this process's heap. */
  public static Sizing forHeap(int parallelism) {
    return forSlots(parallelism, Runtime.getRuntime().maxMemory() / parallelism);
  }

  /** Fits the chunks to the heap that each task has. */
  public static Sizing forSlots(int parallelism, long heapBytes) {
    long rows = heapBytes / HEAP_BYTES_PER_ROW;
    return new Sizing(parallelism, (int) Math.min(MOST_CHUNK_ROWS, rows));
  }

  /** Returns how many tasks share rows so that each has at most about four chunks. */
  int hourTasksFor(long rows) {
    long worthwhile = Math.min(parallelism, 1 + rows / (chunkRows / 8 + 1));
    long needed = 1 + rows / (4L * chunkRows);
    // Whole waves of tasks keep every slot busy to the end.
    long waves = (needed + parallelism - 1) / parallelism;
    return (int) (needed <= worthwhile ? worthwhile : waves * parallelism);
  }

  /** Returns how many tasks compare the hashes of so many rows. */
  int matchTasksFor(long rows) {
    return (int) (1 + rows / (2L * chunkRows));
  }
}
