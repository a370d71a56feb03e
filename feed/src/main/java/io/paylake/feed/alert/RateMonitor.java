package io.paylake.feed.alert;

/**
 * Tests whether one rate has fallen well below its baseline. Trials that speak for a fall are kept
 * out of the baseline until the test has dismissed them.
 */
final class RateMonitor {
  /** At the usual rate, chance gives this much evidence less than once in 8 million trials. */
  static final double CONCLUSIVE = 16;

  /** The test weighs the usual rate against this share of it. */
  private static final double FALLEN_SHARE = 0.73;

  /** Against a higher rate, a handful of failures in a row would be conclusive. */
  static final double HIGHEST_RATE = 0.95;

  /** No burst is conclusive by itself, whatever the volume: it takes three steps. */
  private static final double MOST_FROM_A_STEP = 6;

  final RateBaseline baseline = new RateBaseline();
  final CommonestCode codes = new CommonestCode();
  private final Cusum fall = new Cusum();
  private double usualRate;

  /** Returns what a step says for a fall from a rate. */
  static double evidenceOfFall(Trials step, double usualRate) {
    double usual = Math.min(usualRate, HIGHEST_RATE);
    return Math.min(MOST_FROM_A_STEP, step.evidence(FALLEN_SHARE * usual, usual));
  }

  /**
   * Takes a step, after its failure codes.
   *
   * @param ceiling the most that can be expected of these trials
   * @param typical whether they are the usual mix, which the baseline may learn from
   */
  void add(long stepEnd, Trials step, double ceiling, boolean typical) {
    Trials dismissed = step;
    if (baseline.isKnown()) {
      usualRate = Math.min(baseline.rate(), ceiling);
      double evidence = evidenceOfFall(step, Math.min(baseline.cautiousRate(), ceiling));
      dismissed = fall.add(stepEnd, step, evidence);
    }
    if (dismissed.total() > 0) {
      codes.clear();
      baseline.add(stepEnd, typical ? dismissed : Trials.NONE);
    }
  }

  double score() {
    return fall.score();
  }

  /** Returns how much of what was seen a fall of this rate explains, as a log-likelihood ratio. */
  double explained() {
    Trials trials = fall.trials();
    double usual = Math.min(usualRate, 0.99);
    return trials.rate() < usual ? trials.evidence(trials.rate(), usual) : 0;
  }

  long since() {
    return fall.since();
  }

  Incident.Fall fallOf(Segment segment) {
    return new Incident.Fall(segment, fall.trials(), usualRate, codes.commonest());
  }

  /** Forgets the evidence so far, because an incident accounts for it. */
  void reset() {
    fall.reset();
    codes.clear();
  }
}
