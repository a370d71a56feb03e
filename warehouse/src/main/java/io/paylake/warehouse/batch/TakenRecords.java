package io.paylake.warehouse.batch;

import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Totals of the records that finished runs have taken out of the tables, and that no row of {@code
 * corrections} speaks of. They are properties of that table, and {@code verify} balances the
 * stream's counts with them.
 */
public record TakenRecords(TypedTable<?> corrections) {
  private static final String LOST_LATE = BatchLock.STATE + "lost-late-records";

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

  /** How many rows a table lacks by the counts. A surplus is negative. */
  public record Gap(Kind kind, Input input, long missingRows) {}

  public long of(Kind kind, Input input) {
    String text = corrections.property(key(kind, input));
    return text == null ? 0 : Long.parseLong(text);
  }

  public void add(Kind kind, Input input, long records, GuardedCommit commit) {
    if (records != 0) {
      commit.set(key(kind, input), Long.toString(of(kind, input) + records));
    }
  }

  /**
   * Returns the rows of the lost files of {@code late_records} that restates have replaced. Their
   * kinds and inputs are not known.
   */
  public long lostLateRecords() {
    return PropertyUtil.propertyAsLong(corrections.iceberg().properties(), LOST_LATE, 0);
  }

  public void addLostLateRecords(long rows, GuardedCommit commit) {
    if (rows > 0) {
      commit.set(LOST_LATE, Long.toString(lostLateRecords() + rows));
    }
  }

  private static String key(Kind kind, Input input) {
    return BatchLock.STATE + Config.spelling(kind) + "-taken." + input.label();
  }
}
