package io.paylake.warehouse.table;

import java.util.BitSet;
import java.util.Set;

/**
 * The part of a file to read.
 *
 * @param from the least value of the layout's time column
 * @param to the value that the time column stays below
 * @param columns the columns to read besides that one, or none for all
 * @param skipped the numbers, from zero, of the rows to pass over
 */
public record Selection(long from, long to, Set<String> columns, BitSet skipped) {
  public static final Selection ALL = between(Long.MIN_VALUE, Long.MAX_VALUE);

  public static Selection between(long from, long to) {
    return new Selection(from, to, Set.of(), new BitSet());
  }

  /** Leaves the other columns unread, so that the rows lack their values. */
  public Selection only(String... names) {
    return new Selection(from, to, Set.of(names), skipped);
  }

  /** Passes over some rows, which costs far less than reading them. */
  public Selection without(BitSet rows) {
    return new Selection(from, to, columns, rows);
  }
}
