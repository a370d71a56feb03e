package io.paylake.bench.chaos;

import io.paylake.bench.BrokerProcess;
import io.paylake.bench.Scratch;
import io.paylake.common.Counts;
import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Money;
import io.paylake.common.PaylakeException;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.text.TextTable;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.RejectRow;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Sets the chaos run up, and judges what it leaves. */
@Command(
    name = "chaos",
    description = "Kills the job, reconcile, the broker, producers and repairs; checks every row.")
public final class ChaosBenchmark implements Callable<Integer> {
  private static final int PARTITIONS = 3;
  private static final int MOST_FAULTS = 1000;
  private static final long ORDERS_AN_HOUR = 3600;

  /** Long ago, so that a time which is months ahead is still in the past. */
  private static final long START = Instant.parse("2020-03-02T00:00:00Z").toEpochMilli();

  @Spec private CommandSpec spec;

  @Option(names = "--faults", paramLabel = "N", description = "How many faults to inflict.")
  private int faults = 100;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the traffic and the faults' order.")
  private long seed = 1;

  @Option(
      names = "--repairs",
      paramLabel = "N",
      description = "How many repairs to kill afterwards, of each kind in turn.")
  private int repairs = 24;

  @Override
  public Integer call() throws Exception {
    if (faults < 1 || faults > MOST_FAULTS) {
      throw new ParameterException(spec.commandLine(), "--faults must be from 1 to " + MOST_FAULTS);
    }

    List<Fault> plan = Fault.plan(faults, new Random(seed));
    Traffic traffic =
        Traffic.shop()
            .withSetbacks()
            .start(START)
            .seed(seed)
            .rate(ORDERS_AN_HOUR / 3600.0)
            .orders((faults + 3) * ORDERS_AN_HOUR)
            .late(0.05)
            .duplicates(0.1)
            .dirty(0.01)
            .build();
    PrintWriter out = spec.commandLine().getOut();
    Scratch scratch = Scratch.create("chaos");
    spec.commandLine().getErr().println("Working in " + scratch.path());
    try (BrokerProcess broker = BrokerProcess.start(scratch.resolve("broker"), Stage.QUICK);
        var producers =
            new Producers(
                KafkaDestination.at(broker.bootstrapServers(), PARTITIONS),
                PARTITIONS,
                START,
                new Random(seed))) {
      var stage = new Stage(scratch, broker.bootstrapServers(), "", traffic);
      strike(plan, traffic, stage, broker, producers);
      if (repairs > 0) {
        out.println();
        new RepairChaos(
                scratch.folder("repairs"),
                broker.bootstrapServers(),
                seed,
                repairs,
                spec.commandLine().getErr())
            .run()
            .print(out);
      }
    }
    out.printf("%nSeed %d: no row was lost, doubled or wrong, and verify agrees.%n", seed);
    scratch.delete();
    return 0;
  }

  private void strike(
      List<Fault> plan, Traffic traffic, Stage stage, BrokerProcess broker, Producers producers)
      throws Exception {
    long start = System.nanoTime();
    PrintWriter out = spec.commandLine().getOut();
    try (Warehouse warehouse = Warehouse.openForWriting(stage.config())) {
      var sender = new TrafficSender(traffic, producers);
      var watcher = new SealWatcher(warehouse);
      var scheduler = new Scheduler(stage.config(), traffic, producers);
      var run =
          new ChaosRun(plan, seed, stage, broker, watcher, producers, spec.commandLine().getErr());
      run.run(traffic, sender, scheduler);
      stage.start("verify").awaitSuccess();
      TruthComparison rows =
          withoutStrays(TruthComparison.of(traffic, warehouse), producers.strays(), warehouse);
      Map<Long, Map<Input, Counts>> epochs = countsByEpoch(warehouse);
      figures(plan, watcher, rows)
          .row("hours that wait released, within the mark", scheduler.released())
          .row("hours that it held back as suspect", scheduler.heldBack())
          .row("recoveries without a checkpoint", epochs.size() - 1)
          .row("reconcile runs that outran their fault", run.completedReconciles())
          .row("seconds", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start))
          .print(out);
      if (!rows.isExact()) {
        throw new PaylakeException(rows.describeDifferences());
      }
      if (scheduler.unreleased() > 0) {
        throw new PaylakeException(
            scheduler.unreleased() + " hours are still held back after the last reconcile.");
      }
      if (epochs.size() - 1 > Collections.frequency(plan, Fault.DAMAGED_CHECKPOINT)) {
        throw new PaylakeException(
            "The stream recovered more often than a checkpoint was damaged.");
      }
      requireAllRead(epochs.values(), sender, producers.strays().size());
    }
  }

  /**
   * Requires each stray order and payment to be stored once, or else rejected, and leaves them out.
   * A stored payment must have its own row of metrics, since it names no currency.
   */
  private static TruthComparison withoutStrays(
      TruthComparison rows, List<String> strays, Warehouse warehouse) {
    List<Object> extra = new ArrayList<>(rows.extra());
    List<Object> missing = new ArrayList<>(rows.missing());
    List<Fact> rejected =
        warehouse.rejects().refresh().rows().stream()
            .map(RejectRow::reject)
            .filter(reject -> reject.reason().equals(Reject.STRAY_TIME))
            .map(Reject::conflict)
            .toList();
    Map<Long, Long> minutes = new TreeMap<>();
    for (String id : strays) {
      for (Input input : Input.values()) {
        Predicate<Object> isIt =
            row ->
                (row instanceof Verdict verdict ? verdict.order() : row) instanceof Fact fact
                    && fact.input() == input
                    && fact.orderId().equals(id);
        Optional<Object> stored = extra.stream().filter(isIt).findFirst();
        if (!stored.map(extra::remove).orElse(rejected.stream().anyMatch(isIt))) {
          missing.add(id + " of " + input.label());
        }
        if (stored.orElse(null) instanceof Payment payment) {
          minutes.merge(Times.minuteOf(payment.time()), 1L, Long::sum);
        }
      }
    }
    minutes.forEach(
        (minute, payments) -> {
          var group = new MinuteMetrics.Group(minute, null, Dimensions.NONE);
          var metrics = new AttemptMetrics(group, payments, 0, Money.ZERO, Money.ZERO);
          if (!extra.remove(metrics)) {
            missing.add(metrics);
          }
        });
    return new TruthComparison(rows.rightRows(), missing, extra);
  }

  private static TextTable figures(List<Fault> plan, SealWatcher watcher, TruthComparison rows) {
    var table = new TextTable("", "count").row("faults", plan.size());
    for (Fault fault : Fault.values()) {
      table.row("  " + fault.description, Collections.frequency(plan, fault));
    }
    return table
        .row("hours sealed", watcher.sealedHours.get())
        .row("polls by the reader", watcher.polls.get())
        .row("stream commits found clear of sealed time", watcher.streamCommitsChecked.get())
        .row("commits by reconcile", watcher.reconcileCommits.get())
        .row("orders and attempts equal to the truth", rows.rightRows())
        .row("rows missing", rows.missing().size())
        .row("rows doubled or wrong", rows.extra().size());
  }

  private static Map<Long, Map<Input, Counts>> countsByEpoch(Warehouse warehouse) {
    Map<Long, Map<Input, Counts>> epochs = new TreeMap<>();
    warehouse.progress().refresh().rows().stream()
        .sorted(Comparator.comparingLong(ProgressRow::sequence))
        .forEach(
            row ->
                epochs
                    .computeIfAbsent(row.epoch(), epoch -> new EnumMap<>(Input.class))
                    .put(row.progress().input(), row.progress().counts()));
    return epochs;
  }

  /** A recovery reads some rows again, and counts them again. */
  private static void requireAllRead(
      Collection<Map<Input, Counts>> epochs, TrafficSender sender, int strays) {
    for (Input input : Input.values()) {
      Counts counted =
          epochs.stream().map(epoch -> epoch.get(input)).reduce(Counts.ZERO, Counts::plus);
      TrafficSender.Sent sent = sender.sent(input);
      long again = counted.read() - sent.rows() - strays;
      long moreRejected = counted.rejected() - sent.dirty();
      if (again < 0
          || (again > 0 && epochs.size() == 1)
          || moreRejected < 0
          || moreRejected > again + strays) {
        throw new PaylakeException(
            "%d %s were sent, %d of them dirty, but the stream has %s."
                .formatted(sent.rows(), input.label(), sent.dirty(), counted));
      }
    }
  }
}
