package io.paylake.bench;

import java.util.Collection;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One figure over several runs. */
public final class Sample {
  private final double[] sorted;

  private Sample(double[] sorted) {
    this.sorted = sorted;
  }

  public static <T> Sample of(Collection<T> runs, ToDoubleFunction<T> figure) {
    return new Sample(runs.stream().mapToDouble(figure).sorted().toArray());
  }

  public double median() {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** Spells the median and, after several runs, the least and greatest: {@code 2.1 (2.0-2.4)}. */
  public String format(int decimals) {
    String number = "%." + decimals + "f";
    String median = String.format(Locale.ROOT, number, median());
    return sorted.length == 1
        ? median
        : median
            + String.format(
                Locale.ROOT,
                " (" + number + "-" + number + ")",
                sorted[0],
                sorted[sorted.length - 1]);
  }
}
