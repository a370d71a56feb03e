package io.paylake.bench.chaos;

import io.paylake.bench.BrokerProcess;
import io.paylake.bench.Scratch;
import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.text.CountsTable;
import io.paylake.common.text.TextTable;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.TruthComparison;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.ProgressRow;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Sets the chaos run up, and judges what it leaves. */
@Command(
    name = "chaos",
    description = "Kills the job, reconcile, the broker and repairs; checks every row.")
public final class ChaosBenchmark implements Callable<Integer> {
  private static final int PARTITIONS = 3;
  private static final int MOST_FAULTS = 1000;
  private static final long ORDERS_AN_HOUR = 3600;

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
    long start = System.nanoTime();
    List<Fault> plan = Fault.plan(faults, new Random(seed));
    Traffic traffic =
        Traffic.shop()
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
        var topics = KafkaDestination.at(broker.bootstrapServers(), PARTITIONS)) {
      var stage = new Stage(scratch, broker.bootstrapServers(), "");
      try (Warehouse warehouse = Warehouse.openForWriting(stage.config())) {
        var sender = new TrafficSender(traffic, topics);
        var watcher = new SealWatcher(warehouse);
        var run = new ChaosRun(plan, seed, stage, broker, watcher, spec.commandLine().getErr());
        run.run(traffic, sender);
        stage.start("verify").awaitSuccess();
        TruthComparison rows = TruthComparison.of(traffic, warehouse);
        figures(plan, watcher, rows)
            .row("reconcile runs that outran their fault", run.completedReconciles())
            .row("seconds", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start))
            .print(out);
        out.println();
        Map<Input, Counts> counts = finalCounts(warehouse);
        CountsTable.print(out, counts);
        judge(rows, counts, sender);
      }
      if (repairs > 0) {
        out.println();
        new RepairChaos(
                scratch.folder("repairs"),
                broker.bootstrapServers(),
                seed,
                spec.commandLine().getErr())
            .run(repairs)
            .print(out);
      }
    }
    out.printf("%nSeed %d: no row was lost, doubled or wrong, and verify agrees.%n", seed);
    scratch.delete();
    return 0;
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
        .row("orders and payments equal to the truth", rows.rightRows())
        .row("rows missing", rows.missing().size())
        .row("rows doubled or wrong", rows.extra().size());
  }

  private static Map<Input, Counts> finalCounts(Warehouse warehouse) {
    Map<Input, Counts> counts = new EnumMap<>(Input.class);
    warehouse.progress().refresh().rows().stream()
        .sorted(Comparator.comparingLong(ProgressRow::sequence))
        .forEach(row -> counts.put(row.progress().input(), row.progress().counts()));
    return counts;
  }

  private static void judge(TruthComparison rows, Map<Input, Counts> counts, TrafficSender sender) {
    if (!rows.isExact()) {
      throw new PaylakeException(rows.describeDifferences());
    }
    for (Input input : Input.values()) {
      Counts counted = counts.getOrDefault(input, Counts.ZERO);
      TrafficSender.Sent sent = sender.sent(input);
      if (counted.read() != sent.rows() || counted.rejected() != sent.dirty()) {
        throw new PaylakeException(
            "%d %s were sent, %d of them dirty, but the stream has %s."
                .formatted(sent.rows(), input.label(), sent.dirty(), counted));
      }
    }
  }
}
