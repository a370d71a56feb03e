package io.paylake.common;

import java.io.Serializable;

/**
 * What became of one input's rows. Each count is taken at the step that decides it, and {@code
 * open} from the join's state, so it is a real check that the others add up to {@code read}.
 */
public record Counts(
    long read, long stored, long late, long duplicates, long filtered, long rejected, long open)
    implements Serializable {

  public static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0, 0);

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
        open + sign * other.open);
  }

  public Counts withOpen(long records) {
    return new Counts(read, stored, late, duplicates, filtered, rejected, records);
  }

  /** Returns the rows that were an order or a payment, and not in conflict with another. */
  public long usable() {
    return read - filtered - rejected;
  }
}
