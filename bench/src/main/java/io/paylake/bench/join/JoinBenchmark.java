package io.paylake.bench.join;

import static io.paylake.common.text.TextTable.count;

import io.paylake.bench.BrokerProcess;
import io.paylake.bench.Jvms;
import io.paylake.bench.Sample;
import io.paylake.bench.Scratch;
import io.paylake.bench.join.Trial.Outcome;
import io.paylake.bench.join.Workload.Variant;
import io.paylake.common.text.TextTable;
import io.paylake.shop.Truth;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the jobs in turns, so that a slow spell of the machine falls on all of them. */
@Command(name = "join", description = "paylake beside plain Flink jobs, from Kafka to Iceberg.")
public final class JoinBenchmark implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--orders", paramLabel = "N", description = "The workload's size.")
  private long orders = 3_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each job.")
  private int runs = 1;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "interval-rocksdb",
      description =
          "all, none, floor, or {interval,timer,sql}-{heap,rocksdb}. They run on no workload with"
              + " late records, duplicates or failures, which they would get wrong.")
  private List<String> peers;

  @Option(
      names = "--workload",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "usual",
      description = "Any of: ${COMPLETION-CANDIDATES}.")
  private List<Variant> variants;

  @Option(
      names = "--data",
      paramLabel = "FOLDER",
      description = "Keep the broker's data here, and reuse what an earlier run left.")
  private @Nullable Path data;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "A flag for every job's JVM, after -Xmx8g. May be repeated.")
  private String[] jvmFlags = {};

  @Option(names = "--unaligned-peers", description = "Run the peers without watermark alignment.")
  private boolean unalignedPeers;

  @Option(names = "--peers-only", description = "Leave paylake out, to tune a peer.")
  private boolean peersOnly;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Job> jobs = jobs();
    Scratch scratch = Scratch.create("join");
    Path brokerFolder = data != null ? data : scratch.resolve("broker");
    try (BrokerProcess broker = BrokerProcess.start(brokerFolder, new Jvms())) {
      for (Variant variant : variants) {
        spec.commandLine().getErr().printf("Loading %s orders (%s).%n", count(orders), variant);
        Workload workload = Workload.load(variant, orders, broker.bootstrapServers(), brokerFolder);
        report(
            workload,
            measure(workload, variant.suitsPeers() ? jobs : Set.of(Job.PAYLAKE), scratch));
      }
    }
    scratch.delete();
    return 0;
  }

  private Set<Job> jobs() {
    if (orders < 1 || runs < 1) {
      throw new ParameterException(spec.commandLine(), "--orders and --runs must be at least 1.");
    }
    Set<Job> jobs = EnumSet.of(Job.PAYLAKE);
    for (String name : peers) {
      List<Job> named =
          EnumSet.allOf(Job.class).stream()
              .filter(job -> name.equals("all") || name.equals(job.toString()))
              .toList();
      if (named.isEmpty() && !name.equals("none")) {
        throw new ParameterException(spec.commandLine(), "There is no peer named " + name + ".");
      }
      jobs.addAll(named);
    }
    if (peersOnly) {
      jobs.remove(Job.PAYLAKE);
    }
    return jobs;
  }

  private Map<Job, List<Outcome>> measure(Workload workload, Set<Job> jobs, Scratch scratch)
      throws IOException, InterruptedException {
    Jvms jvms = new Jvms("-Xmx8g").with(jvmFlags);
    var trial = new Trial(workload, Truth.of(workload.traffic()), jvms, !unalignedPeers);
    Map<Job, List<Outcome>> outcomes = new EnumMap<>(Job.class);
    for (int run = 1; run <= runs; run++) {
      for (Job job : jobs) {
        Scratch folder = scratch.folder(job.toString());
        Outcome outcome = trial.run(job, folder);
        folder.delete();
        outcomes.computeIfAbsent(job, unused -> new ArrayList<>()).add(outcome);
        spec.commandLine()
            .getErr()
            .printf("Run %d of %s: %.1f s, right.%n", run, job, outcome.cost().wallSeconds());
      }
    }
    return outcomes;
  }

  private void report(Workload workload, Map<Job, List<Outcome>> outcomes) {
    var table =
        new TextTable(
            "job",
            "wall s",
            "events/s",
            "CPU s",
            "peak MB",
            "checkpoint MB",
            "checkpoint s",
            "wall / paylake");
    List<Outcome> own = outcomes.get(Job.PAYLAKE);
    outcomes.forEach(
        (job, measured) ->
            table.row(
                job,
                wall(measured).format(1),
                Math.round(workload.events() / wall(measured).median()),
                Sample.of(measured, outcome -> outcome.cost().cpuSeconds()).format(1),
                Sample.of(measured, outcome -> outcome.cost().peakMegabytes()).format(0),
                Sample.of(measured, Outcome::checkpointMegabytes).format(1),
                Sample.of(measured, Outcome::checkpointSeconds).format(2),
                own == null
                    ? "-"
                    : String.format(
                        Locale.ROOT, "%.2fx", wall(measured).median() / wall(own).median())));
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        "%n%s: %s orders, %s events. Median (least-greatest) of %d; %d cores, %s, Java %s.%n%n",
        workload.variant(),
        count(orders),
        count(workload.events()),
        runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("java.version"));
    table.print(out);
  }

  private static Sample wall(List<Outcome> outcomes) {
    return Sample.of(outcomes, outcome -> outcome.cost().wallSeconds());
  }
}
