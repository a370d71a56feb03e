package io.paylake.common;

import java.io.Serializable;
import java.util.Arrays;

/**
 * What became of one input's rows. Each count is taken at the step that decides it, and {@code
 * open} from the join's state, so it is a real check that the others add up to {@code read}.
 *
 * @param superseded versions that gave way to another version of their order or payment
 * @param deferred updates left for reconcile, which looks for the row that they update
 * @param deletes a change log's deletes, which change nothing
 */
public record Counts(
    long read,
    long stored,
    long late,
    long duplicates,
    long filtered,
    long rejected,
    long open,
    long superseded,
    long deferred,
    long deletes)
    implements Serializable {

  public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0, 0);

  /** What can become of a row. */
  public enum Fate {
    STORED,
    LATE,
    DUPLICATE,
    FILTERED,
    REJECTED,
    SUPERSEDED,
    DEFERRED,
    DELETE
  }

  /** Makes the counts of an input that has no versions and no deletes. */
  public Counts(
      long read, long stored, long late, long duplicates, long filtered, long rejected, long open) {
    this(read, stored, late, duplicates, filtered, rejected, open, 0, 0, 0);
  }

  public Counts plus(Counts other) {
    return add(other, 1);
  }

  public Counts minus(Counts other) {
    return add(other, -1);
  }

  private Counts add(Counts other, int sign) {
    return new Counts(
        read + sign * other.read,
        stored + sign * other.stored,
        late + sign * other.late,
        duplicates + sign * other.duplicates,
        filtered + sign * other.filtered,
        rejected + sign * other.rejected,
        open + sign * other.open,
        superseded + sign * other.superseded,
        deferred + sign * other.deferred,
        deletes + sign * other.deletes);
  }

  public Counts withOpen(long records) {
    return new Counts(
        read, stored, late, duplicates, filtered, rejected, records, superseded, deferred, deletes);
  }

  /**
   * Returns the rows that were meant as an order or a payment, whether or not they were rejected.
   */
  public long unfiltered() {
    return read - filtered - deletes;
  }

  /** Returns the rows that were an order or a payment, and not in conflict with another. */
  public long usable() {
    return unfiltered() - rejected;
  }

  /** Counts rows by their fate. */
  @SuppressWarnings("EnumOrdinal") // It runs for every row.
  public static final class Counter {
    private final long[] rows = new long[Fate.values().length];

    public Counter add(Fate fate, long number) {
      rows[fate.ordinal()] += number;
      return this;
    }

    /** Returns the counts since the last call. */
    public Counts take(long read) {
      var counts =
          new Counts(
              read,
              of(Fate.STORED),
              of(Fate.LATE),
              of(Fate.DUPLICATE),
              of(Fate.FILTERED),
              of(Fate.REJECTED),
              0,
              of(Fate.SUPERSEDED),
              of(Fate.DEFERRED),
              of(Fate.DELETE));
      Arrays.fill(rows, 0);
      return counts;
    }

    private long of(Fate fate) {
      return rows[fate.ordinal()];
    }
  }
}
