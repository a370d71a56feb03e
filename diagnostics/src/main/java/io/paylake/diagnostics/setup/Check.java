package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.ingest.time.WatermarkGenerators;
import io.paylake.join.FlinkSettings;
import io.paylake.warehouse.Warehouse;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;

/** Tries a configuration without running it. It goes on after a fault, so as to show them all. */
public final class Check {
  private static final int ENOUGH_TO_JUDGE = 20;
  private static final int ENOUGH_TO_SHOW_A_GAP = 5;

  private final Config config;
  private final int sampleSize;
  private final int shown;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Map<Input, DecodedSample> samples = new EnumMap<>(Input.class);
  private final List<PaylakeException> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  public Check(Config config, int sampleSize, int shown, PrintWriter out, PrintWriter err) {
    this.config = config;
    this.sampleSize = sampleSize;
    this.shown = shown;
    this.out = out;
    this.err = err;
  }

  /** Returns the exit status. */
  public int run() {
    for (Input input : Input.values()) {
      attempt(() -> checkInput(input));
    }
    DecodedSample orders = samples.get(Input.ORDERS);
    DecodedSample payments = samples.get(Input.PAYMENTS);
    if (orders != null && payments != null) {
      checkPairs(orders.facts(), payments.facts());
    }
    attempt(() -> FlinkSettings.check(config, new Configuration()));
    attempt(this::checkWarehouse);
    attempt(this::checkLive);
    out.flush();
    warnings.forEach(warning -> err.println("warning: " + SampleReport.printable(warning)));
    problems.stream()
        .map(problem -> SampleReport.printable(String.valueOf(problem.getMessage())))
        .distinct()
        .forEach(err::println);
    if (problems.isEmpty()) {
      out.println(
          config.file() + " is ready to run" + (warnings.isEmpty() ? "." : ", with warnings."));
      return 0;
    }
    return problems.stream().anyMatch(ConfigException.class::isInstance) ? 2 : 1;
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (PaylakeException problem) {
      problems.add(problem);
    }
  }

  private void checkInput(Input input) {
    attempt(
        () ->
            WatermarkGenerators.create(
                config.input(input).watermark(), Check.class.getClassLoader()));
    DecodedSample sample = DecodedSample.take(config, input, sampleSize);
    samples.put(input, sample);
    new SampleReport(config, input, sample).print(out, shown);
    String label = input.label();
    TimeZoneAdvice.againstWriteTimes(config, input, sample.writeLeads()).ifPresent(warnings::add);
    PaymentStatuses.warning(config, input, sample).ifPresent(warnings::add);
    if (sample.rejected() > sample.facts().size()) {
      throw new PaylakeException(
          label + ": more rows are rejected than used. The reasons are above.");
    }
    if (sample.rows() == 0) {
      warnings.add(label + " has no rows yet, so its mapping is untested.");
    } else if (sample.facts().isEmpty()) {
      throw new PaylakeException(
          "%s: every sampled row is filtered. Look at %s.where and %s.fields.time, or raise --sample."
              .formatted(label, label, label));
    } else if (sample.rejected() > 0) {
      warnings.add(
          label + ": " + count(sample.rejected()) + " of the sampled rows would be rejected.");
    }
  }

  /** Each input can decode well and still not fit the other, in its ids or its zone. */
  private void checkPairs(List<Fact> orders, List<Fact> payments) {
    Map<String, Long> placed = new HashMap<>();
    orders.forEach(order -> placed.merge(order.orderId(), order.time(), Math::min));
    List<Long> delays = new ArrayList<>();
    for (Fact payment : payments) {
      Long orderTime = placed.get(payment.orderId());
      if (orderTime != null) {
        delays.add(payment.time() - orderTime);
      }
    }
    if (delays.isEmpty()) {
      if (!orders.isEmpty() && !payments.isEmpty()) {
        warnings.add(
            "No sampled payment names a sampled order. Do orders.fields.id and payments.fields.order spell ids alike?");
      }
      return;
    }
    long window = config.rules().windowMillis();
    long inTime =
        delays.stream()
            .filter(
                delay -> config.rules().eligibility(delay, null, null) == Rules.Eligibility.COUNTS)
            .count();
    out.printf(
        "%s of %s sampled payments name a sampled order; %s of those are within %s of it.%n",
        count(delays.size()), count(payments.size()), count(inTime), Durations.format(window));
    checkZones(delays.stream().sorted().toList(), inTime);
  }

  private void checkZones(List<Long> sortedDelays, long inTime) {
    Optional<String> gap = TimeZoneAdvice.betweenInputs(config, sortedDelays);
    if (gap.isPresent() && sortedDelays.size() >= ENOUGH_TO_SHOW_A_GAP) {
      problems.add(new PaylakeException(gap.get()));
    } else if (gap.isPresent()) {
      warnings.add(gap.get());
    } else if (inTime == 0 && sortedDelays.size() >= ENOUGH_TO_JUDGE) {
      long median = sortedDelays.get(sortedDelays.size() / 2);
      warnings.add(
          "No sampled payment is in time: typically one is %d minutes after its order. Is each input's time-zone right?"
              .formatted(median / Times.MINUTE));
    }
  }

  private void checkLive() {
    LiveConfig live = config.live();
    if (live != null) {
      FeedWriter.probe(live);
      out.println("live: its destinations answer.");
    }
  }

  private void checkWarehouse() {
    Optional<Warehouse> found = Warehouse.find(config);
    if (found.isEmpty()) {
      out.println("warehouse: none yet; the first run creates it.");
      return;
    }
    try (Warehouse warehouse = found.get()) {
      warehouse.requireFit(config);
      out.println("warehouse: " + warehouse.describe() + " fits the configuration.");
    }
  }
}
