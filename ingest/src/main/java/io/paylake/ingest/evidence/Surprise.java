package io.paylake.ingest.evidence;

/** How unlikely a count is, as minus the logarithm of its chance. */
final class Surprise {
  /** A chance of about one in 65 million. */
  static final double CONCLUSIVE = 18;

  /** A chance of about one in 400: enough to wait with an alert for the next record. */
  static final double NOTABLE = 6;

  private Surprise() {}

  static double ofAtMost(double count, double expected) {
    return count < expected ? poisson(count, expected) : 0;
  }

  static double ofAtLeast(double count, double expected) {
    return count > expected ? poisson(count, expected) : 0;
  }

  /** Chernoff's bound on the tail of a Poisson distribution. */
  private static double poisson(double count, double expected) {
    return count <= 0 ? expected : count * Math.log(count / expected) - count + expected;
  }
}
