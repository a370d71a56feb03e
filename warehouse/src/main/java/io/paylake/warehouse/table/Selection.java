package io.paylake.warehouse.table;

import java.util.Set;

/**
 * The part of a file to read.
 *
 * @param from the least value of the layout's time column
 * @param to the value that the time column stays below
 * @param columns the columns to read besides that one, or none for all
 */
public record Selection(long from, long to, Set<String> columns) {
  public static final Selection ALL = between(Long.MIN_VALUE, Long.MAX_VALUE);

  public static Selection between(long from, long to) {
    return new Selection(from, to, Set.of());
  }

  /** Leaves the other columns unread, so that the rows lack their values. */
  public Selection only(String... names) {
    return new Selection(from, to, Set.of(names));
  }
}
