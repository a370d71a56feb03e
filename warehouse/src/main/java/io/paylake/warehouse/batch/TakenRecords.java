package io.paylake.warehouse.batch;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;

/**
 * Totals of the records that finished runs have taken out of the tables, and that no row of {@code
 * corrections} speaks of. They are properties of that table, and {@code verify} balances the
 * stream's counts with them.
 */
public record TakenRecords(TypedTable<?> corrections) {
  /** What the stream had counted a record as. */
  public enum Kind {
    /** Deferred. Most updates change no hour, and so have no row. */
    UPDATES,
    /** Stored, in time that was not sealed when a restate took it. */
    STORED,
    /** Late, and still pending when a restate replaced it. */
    LATE,
    /** Rejected, and then read again by a restate. */
    REJECTED
  }

  public long of(Kind kind, Input input) {
    String text = corrections.property(key(kind, input));
    return text == null ? 0 : Long.parseLong(text);
  }

  public void add(Kind kind, Input input, long records, GuardedCommit commit) {
    if (records > 0) {
      commit.set(key(kind, input), Long.toString(of(kind, input) + records));
    }
  }

  private static String key(Kind kind, Input input) {
    return BatchLock.STATE + Config.spelling(kind) + "-taken." + input.label();
  }
}
