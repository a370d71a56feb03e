package io.paylake.diagnostics.advise;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.Durations;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.WatermarkConfig;
import io.paylake.common.config.WatermarkConfig.Strategy;
import io.paylake.common.text.RoughDuration;
import io.paylake.common.text.TextTable;
import io.paylake.diagnostics.setup.InitOptions;
import io.paylake.warehouse.Warehouse;
import java.io.PrintWriter;
import java.util.ArrayList;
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
   * if a sample is asked for, or if an input has several blocks, which the commits do not tell
   * apart, it reads {@code rows} rows of each source.
   */
  public static Advice of(
      Config config, boolean sample, long spanMillis, int rows, PrintWriter out) {
    Optional<Warehouse> warehouse =
        sample || config.blocks().size() > Input.values().length
            ? Optional.empty()
            : Warehouse.find(config);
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
    config.blocks().forEach(this::warn);
    out.println("\nRecommended:\n");
    recommend();
  }

  private TextTable percentiles() {
    var table = new TextTable("input", "measure", "records", "P50", "P95", "P99", "max");
    for (BlockConfig block : config.blocks()) {
      addRow(table, block, "arrival delay", delays.arrival(block));
      addRow(table, block, "disorder", delays.disorder(block));
    }
    return table;
  }

  private static void addRow(
      TextTable table, BlockConfig block, String measure, Distribution values) {
    if (values.total() > 0) {
      table.row(
          block.label(),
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
        config.blocks().stream()
            .mapToLong(block -> block.watermark().maxDelayMillis())
            .max()
            .orElse(0);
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

  private void warn(BlockConfig block) {
    Distribution disorder = delays.disorder(block);
    if (disorder.total() == 0) {
      out.printf("%nWarning: no usable %s were seen; \"paylake check\" says why.%n", block.label());
    } else if (disorder.quantile(0.5) > config.rules().windowMillis()) {
      out.printf(
          "%nWarning: most %s are far out of time order, and no bound can help. For history, use"
              + " \"paylake load\".%n",
          block.label());
    } else if (block.watermark().strategy() == Strategy.MONOTONOUS && disorder.quantile(1) > 0) {
      out.printf(
          "%nWarning: %s.watermark is monotonous, but %s of them come out of order, by up to %s.%n",
          block.label(),
          percent(disorder.shareAbove(0)),
          RoughDuration.rough(disorder.quantile(1)));
    }
  }

  /** The bounds cover 95% of the records, and the lateness the payments up to 99%. */
  private void recommend() {
    long greatest = 0;
    for (BlockConfig block : config.blocks()) {
      Strategy strategy = block.watermark().strategy();
      long bound = capped(delays.disorder(block).quantile(0.95));
      if (strategy == Strategy.MONOTONOUS && bound > 0) {
        strategy = Strategy.BOUNDED;
      }
      List<String> lines = new ArrayList<>(List.of("strategy: " + Config.spelling(strategy)));
      if (strategy == Strategy.BOUNDED || strategy == Strategy.HYBRID) {
        lines.add("max-delay: " + Durations.format(bound));
        greatest = Math.max(greatest, bound);
      }
      addWhatTheStrategyNeeds(block.watermark(), lines);
      // A pause that producers often make must not pass for idleness.
      Distribution arrival = delays.arrival(block);
      long pause = capped(2 * (arrival.quantile(0.95) - arrival.quantile(0.5)));
      lines.add("idle-after: " + Durations.format(Math.max(SHORTEST_IDLE_AFTER, pause)));
      printWatermark(block, lines);
    }
    long needed = capped(delays.disorder(Input.PAYMENTS).quantile(0.99) - greatest);
    long present = config.rules().latenessMillis();
    out.println(
        "allowed-lateness: "
            + Durations.format(Math.max(present, needed))
            + (needed > present
                ? "  # if the warehouse holds data, run paylake restate after this change"
                : ""));
  }

  /** A strategy that was configured with a marker or a class is not valid without it. */
  private static void addWhatTheStrategyNeeds(WatermarkConfig watermark, List<String> lines) {
    if (!watermark.marker().isEmpty()) {
      lines.add("marker:");
      watermark
          .marker()
          .forEach(
              (field, values) ->
                  lines.add(
                      FieldNames.isExpression(field)
                          ? "  expression: " + InitOptions.quote(FieldNames.sourceOf(field))
                          : "  %s: [%s]"
                              .formatted(InitOptions.quote(field), InitOptions.list(values))));
    }
    if (watermark.generatorClass() != null) {
      lines.add("class: " + watermark.generatorClass());
    }
  }

  private void printWatermark(BlockConfig block, List<String> lines) {
    boolean listed = config.blocks(block.input()).size() > 1;
    if (block.index() == 0) {
      out.println(block.input().label() + ":");
    }
    out.println(listed ? "  - watermark:" : "  watermark:");
    lines.forEach(line -> out.println(" ".repeat(listed ? 6 : 4) + line));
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

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }
}
