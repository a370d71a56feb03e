package io.paylake.feed.alert;

/** How many of some attempts succeeded, or how many of some orders were paid early. */
record Trials(long succeeded, long total) {
  static final Trials NONE = new Trials(0, 0);

  Trials plus(Trials other) {
    return new Trials(succeeded + other.succeeded, total + other.total);
  }

  double rate() {
    return total == 0 ? 0 : (double) succeeded / total;
  }

  /** Returns the logarithm of how much likelier these are at one rate than at another. */
  double evidence(double forRate, double againstRate) {
    long failed = total - succeeded;
    return (succeeded == 0 ? 0 : succeeded * Math.log(forRate / againstRate))
        + (failed == 0 ? 0 : failed * Math.log((1 - forRate) / (1 - againstRate)));
  }
}
