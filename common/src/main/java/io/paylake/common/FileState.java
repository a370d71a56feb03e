package io.paylake.common;

import java.io.Serializable;

/**
 * One content of one input file. A warehouse numbers the contents in the order in which it first
 * reads them, and knows a file by the number of its first content.
 */
public record FileState(int file, int number) implements Serializable {

  /** No file, or one that was read before warehouses numbered them. It is the oldest. */
  public static final FileState NONE = new FileState(0, 0);

  /** Returns both numbers as one, in which a file's states are neighbours. */
  public long packed() {
    return (long) file << Integer.SIZE | number;
  }

  public static FileState unpack(long packed) {
    return packed <= 0 ? NONE : new FileState((int) (packed >> Integer.SIZE), (int) packed);
  }
}
