package io.paylake.common;

/**
 * What became of one input's rows. Each count is taken where the row meets that fate, and {@code
 * open} from the join's state, so {@link #balanced()} is a real check.
 */
public record Counts(
    long read, long stored, long late, long duplicates, long filtered, long rejected, long open) {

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

  public boolean balanced() {
    return read == stored + late + duplicates + filtered + rejected + open;
  }
}
