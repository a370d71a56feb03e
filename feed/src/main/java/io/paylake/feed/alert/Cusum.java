package io.paylake.feed.alert;

/**
 * Page's cumulative sum: the evidence that a rate has changed, from the likeliest time of the
 * change. It starts anew whenever the evidence is used up.
 */
final class Cusum {
  private double score;
  private long since;
  private Trials trials = Trials.NONE;

  /** Adds a step, and returns the trials that turn out to be from before any change. */
  Trials add(long stepEnd, Trials step, double evidence) {
    if (trials.total() == 0) {
      since = stepEnd - StepCounts.MILLIS;
    }
    trials = trials.plus(step);
    score += evidence;
    return score > 0 ? Trials.NONE : reset();
  }

  /** Starts anew, and returns the trials that it held. */
  Trials reset() {
    Trials held = trials;
    trials = Trials.NONE;
    score = 0;
    return held;
  }

  double score() {
    return score;
  }

  long since() {
    return since;
  }

  Trials trials() {
    return trials;
  }
}
