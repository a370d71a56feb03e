package io.paylake.diagnostics.advise;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.common.config.WatermarkConfig.Strategy;
import io.paylake.common.text.RoughDuration;
import io.paylake.common.text.TextTable;
import io.paylake.diagnostics.setup.InitOptions;
import io.paylake.warehouse.Warehouse;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Prints the delays, what each candidate bound would do, and settings that fit. */
public record Advice(Config config, Delays delays, PrintWriter out) {
  private static final List<Long> ROUND_MILLIS =
      LongStream.of(0, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
          .map(seconds -> seconds * 1000)
          .boxed()
          .toList();
  private static final long SHORTEST_IDLE_AFTER = 30_000;

  /**
   * Takes the delays from the stream's commits in the last {@code spanMillis}. If there are none,
   * or a sample is asked for, it reads {@code rows} rows of each source.
   */
  public static Advice of(
      Config config, boolean sample, long spanMillis, int rows, PrintWriter out) {
    Optional<Warehouse> warehouse = sample ? Optional.empty() : Warehouse.find(config);
    warehouse.ifPresent(Warehouse::close);
    Delays delays = warehouse.isEmpty() ? null : RecordedDelays.read(config, spanMillis);
    if (delays == null || delays.isEmpty()) {
      delays = SampledDelays.read(config, rows);
    }
    if (delays.isEmpty()) {
      throw new PaylakeException(
          "The sources hold no usable record to measure. \"paylake check\" shows what is there.");
    }
    return new Advice(config, delays, out);
  }

  public void print() {
    out.println("Delays in " + delays.origin() + ":\n");
    percentiles().print(out);
    out.println(
        "\nThe join trails by the greater max-delay. With window "
            + Durations.format(config.rules().windowMillis())
            + " and allowed-lateness "
            + Durations.format(config.rules().latenessMillis())
            + ":\n");
    candidates().print(out);
    for (Input input : Input.values()) {
      warn(input);
    }
    out.println("\nRecommended:\n");
    recommend();
  }

  private TextTable percentiles() {
    var table = new TextTable("input", "measure", "records", "P50", "P95", "P99", "max");
    for (Input input : Input.values()) {
      addRow(table, input, "arrival delay", delays.arrival(input));
      addRow(table, input, "disorder", delays.disorder(input));
    }
    return table;
  }

  private static void addRow(TextTable table, Input input, String measure, Distribution values) {
    if (values.total() > 0) {
      table.row(
          input.label(),
          measure,
          values.total(),
          RoughDuration.rough(values.quantile(0.5)),
          RoughDuration.rough(values.quantile(0.95)),
          RoughDuration.rough(values.quantile(0.99)),
          RoughDuration.rough(values.quantile(1)));
    }
  }

  private TextTable candidates() {
    Rules rules = config.rules();
    long present =
        Math.max(
            watermark(Input.ORDERS).maxDelayMillis(), watermark(Input.PAYMENTS).maxDelayMillis());
    long worst =
        Math.max(
            delays.disorder(Input.ORDERS).quantile(1), delays.disorder(Input.PAYMENTS).quantile(1));
    var bounds = new TreeSet<>(List.of(present));
    ROUND_MILLIS.stream().filter(bound -> bound <= roundUp(worst)).forEach(bounds::add);
    var table = new TextTable("max-delay", "late orders", "late payments", "result delay", "note");
    for (long bound : bounds) {
      long wait = rules.windowMillis() + rules.latenessMillis() + bound;
      table.row(
          Durations.format(bound),
          percent(delays.lateShare(Input.ORDERS, rules, bound)),
          percent(delays.lateShare(Input.PAYMENTS, rules, bound)),
          RoughDuration.rough(wait + config.checkpoints().intervalMillis()),
          bound == present ? "as configured" : "");
    }
    return table;
  }

  private void warn(Input input) {
    Distribution disorder = delays.disorder(input);
    if (disorder.total() == 0) {
      out.printf("%nWarning: no usable %s were seen; \"paylake check\" says why.%n", input.label());
    } else if (disorder.quantile(0.5) > config.rules().windowMillis()) {
      out.printf(
          "%nWarning: most %s are far out of time order, and no bound can help. For history, use"
              + " \"paylake load\".%n",
          input.label());
    } else if (watermark(input).strategy() == Strategy.MONOTONOUS && disorder.quantile(1) > 0) {
      out.printf(
          "%nWarning: %s.watermark is monotonous, but %s of them come out of order, by up to %s.%n",
          input.label(),
          percent(disorder.shareAbove(0)),
          RoughDuration.rough(disorder.quantile(1)));
    }
  }

  /** The bounds cover 95% of the records, and the lateness the payments up to 99%. */
  private void recommend() {
    long greatest = 0;
    for (Input input : Input.values()) {
      Strategy strategy = watermark(input).strategy();
      long bound = capped(delays.disorder(input).quantile(0.95));
      out.printf("%s:%n  watermark:%n", input.label());
      if (strategy == Strategy.MONOTONOUS && bound > 0) {
        strategy = Strategy.BOUNDED;
      }
      out.println("    strategy: " + Config.spelling(strategy));
      if (strategy == Strategy.BOUNDED || strategy == Strategy.HYBRID) {
        out.println("    max-delay: " + Durations.format(bound));
        greatest = Math.max(greatest, bound);
      }
      printWhatTheStrategyNeeds(watermark(input));
      // A pause that producers often make must not pass for idleness.
      Distribution arrival = delays.arrival(input);
      long pause = capped(2 * (arrival.quantile(0.95) - arrival.quantile(0.5)));
      out.println("    idle-after: " + Durations.format(Math.max(SHORTEST_IDLE_AFTER, pause)));
    }
    long needed = capped(delays.disorder(Input.PAYMENTS).quantile(0.99) - greatest);
    long present = config.rules().latenessMillis();
    out.println(
        "allowed-lateness: "
            + Durations.format(Math.max(present, needed))
            + (needed > present
                ? "  # for a new warehouse: one that holds data keeps its own"
                : ""));
  }

  /** A strategy that was configured with a marker or a class is not valid without it. */
  private void printWhatTheStrategyNeeds(WatermarkConfig watermark) {
    if (!watermark.marker().isEmpty()) {
      out.println("    marker:");
      watermark
          .marker()
          .forEach(
              (field, values) ->
                  out.printf(
                      "      %s: [%s]%n", InitOptions.quote(field), InitOptions.list(values)));
    }
    if (watermark.generatorClass() != null) {
      out.println("    class: " + watermark.generatorClass());
    }
  }

  /** Waiting much longer than half a window costs every result more than reconcile costs a few. */
  private long capped(long millis) {
    return roundUp(Math.min(millis, config.rules().windowMillis() / 2));
  }

  private static long roundUp(long millis) {
    return ROUND_MILLIS.stream()
        .filter(round -> round >= millis)
        .findFirst()
        .orElse(ROUND_MILLIS.get(ROUND_MILLIS.size() - 1));
  }

  private WatermarkConfig watermark(Input input) {
    return config.input(input).watermark();
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }
}
