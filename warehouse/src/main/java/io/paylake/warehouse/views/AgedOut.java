package io.paylake.warehouse.views;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;
import java.time.Instant;
import java.util.Map;

/**
 * What retention has taken from a table. It is kept in the table's properties, and changes in the
 * commit that removes the rows, so that the counts balance at every moment.
 */
public record AgedOut(TypedTable<?> table) {
  public static final String PREFIX = "paylake.aged-out.";

  private static final String BEFORE = PREFIX + "before";

  /** Returns the time before which rows may be gone, or {@link Times#NONE}. */
  public long before() {
    String text = table.property(BEFORE);
    return text == null ? Times.NONE : Instant.parse(text).toEpochMilli();
  }

  /** Returns how many of the rows that an input's counts speak of are gone. */
  public long rows(Input input) {
    String text = table.property(PREFIX + input.label());
    return text == null ? 0 : Long.parseLong(text);
  }

  public void add(long before, Map<Input, Long> rows, GuardedCommit commit) {
    commit.setReversibly(BEFORE, Times.format(Math.max(before, before())));
    rows.forEach(
        (input, count) -> commit.setReversibly(PREFIX + input.label(), "" + (rows(input) + count)));
  }
}
