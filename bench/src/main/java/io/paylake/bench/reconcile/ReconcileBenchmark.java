package io.paylake.bench.reconcile;

import static io.paylake.common.text.TextTable.count;

import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Sample;
import io.paylake.bench.Scratch;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import io.paylake.reconcile.Reconciler;
import io.paylake.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Every timed run starts from the same tables: reconcile's own undo puts them back. */
@Command(name = "reconcile", description = "A night's reconcile, beside Flink batch SQL.")
public final class ReconcileBenchmark implements Callable<Integer> {
  private static final long COMMIT_MILLIS = 30_000;
  private static final long AGE_COMMIT_MILLIS = 10 * Times.MINUTE;
  private static final List<Integer> AGES_IN_DAYS = List.of(3, 30);

  enum Part {
    DAY,
    PEER,
    AGE,
    UPDATES,
    RESTATE
  }

  @Spec private CommandSpec spec;

  @Option(names = "--orders", paramLabel = "N", description = "Orders in the day to reconcile.")
  private long orders = 10_000_000;

  @Option(names = "--age-orders", paramLabel = "N", description = "Orders a day, in the age part.")
  private long ageOrders = 300_000;

  @Option(
      names = "--update-orders",
      paramLabel = "N",
      description = "Orders a day, in the updates part.")
  private long updateOrders = 1_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each job.")
  private int runs = 1;

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "day,peer,age,updates,restate",
      description =
          "day: one day, then a night with nothing to do; peer: Flink SQL; age: 3 and 30 days;"
              + " updates: a change log's night without and with updates; restate: a day's reconcile, and a new window over that day.")
  private Set<Part> parts;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "A flag for every job's JVM, after -Xmx2g.")
  private String[] jvmFlags = {};

  private final Map<String, List<Cost>> costs = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (orders < 1000 || ageOrders < 1000 || updateOrders < 1000 || runs < 1) {
      throw new ParameterException(
          spec.commandLine(), "A day needs at least 1000 orders, and --runs must be at least 1.");
    }
    Jvms jvms = new Jvms("-Xmx2g").with(jvmFlags);
    Scratch scratch = Scratch.create("reconcile");
    if (parts.contains(Part.DAY) || parts.contains(Part.PEER)) {
      day(jvms, scratch.folder("day"));
    }
    if (parts.contains(Part.AGE)) {
      age(jvms, scratch);
    }
    if (parts.contains(Part.UPDATES)) {
      updates(jvms, scratch.folder("updates"));
    }
    if (parts.contains(Part.RESTATE)) {
      restate(jvms, scratch.folder("restate"));
    }
    scratch.delete();
    return 0;
  }

  private void day(Jvms jvms, Scratch folder) throws IOException, InterruptedException {
    note("Building two days of %s orders.", count(orders));
    Night night = Night.build(folder, 2, orders, COMMIT_MILLIS);
    Answer answer = Answer.of(night);
    for (int run = 1; run <= runs; run++) {
      if (parts.contains(Part.DAY)) {
        reconcile("paylake", jvms, night, answer);
        measure("paylake, nothing to do", reconcile(jvms.withClassArchive(), night), folder);
        undo(night);
      }
      if (parts.contains(Part.PEER)) {
        Scratch target = folder.folder("peer");
        var arguments = List.of("" + night.warehouse(), "" + target.path(), "" + night.day());
        measure("Flink batch SQL", jvms.peer("RecomputePeer", arguments), folder);
        answer.checkPeer(target.path());
        target.delete();
      }
    }
    report("A day of " + count(orders) + " orders with 1% of the records late");
  }

  private void age(Jvms jvms, Scratch scratch) throws IOException, InterruptedException {
    Map<Integer, Night> nights = new LinkedHashMap<>();
    for (int days : AGES_IN_DAYS) {
      note("Building %d days of %s orders.", days, count(ageOrders));
      nights.put(days, Night.build(scratch.folder("age"), days, ageOrders, AGE_COMMIT_MILLIS));
    }
    for (int run = 1; run <= runs; run++) {
      for (var entry : nights.entrySet()) {
        Night night = entry.getValue();
        reconcile(entry.getKey() + " days held", jvms, night, Answer.of(night));
        undo(night);
      }
    }
    report("A day of " + count(ageOrders) + " orders, by the warehouse's age");
  }

  private void updates(Jvms jvms, Scratch folder) throws IOException, InterruptedException {
    note("Building %d days of %s orders.", Updates.DAYS + 1, count(updateOrders));
    Night night =
        Night.build(folder, Updates.DAYS + 1, updateOrders, COMMIT_MILLIS, Updates::inTime);
    repeat("no updates", jvms, night);
    Updates.defer(night, Input.ORDERS, 3, COMMIT_MILLIS);
    repeat("3 updates an order", jvms, night);
    Updates.defer(night, Input.PAYMENTS, 1, COMMIT_MILLIS);
    repeat("and 1 touch a payment", jvms, night);
    report(
        "A day of " + count(updateOrders) + " orders from a change log, with two weeks' updates");
  }

  /** The warehouse holds the one day, since new rules apply to all history. */
  private void restate(Jvms jvms, Scratch folder) throws IOException, InterruptedException {
    note("Building a day of %s orders.", count(orders));
    Night night = Night.build(folder, 1, orders, COMMIT_MILLIS);
    Answer answer = Answer.of(night);
    Path shorter =
        Files.writeString(
            folder.resolve("shorter.yaml"), Files.readString(night.configFile()) + "window: 5m\n");
    for (int run = 1; run <= runs; run++) {
      reconcile("reconcile", jvms, night, answer);
      measure(
          "restate, window 10m to 5m", jvms.paylake("restate", "-c", shorter.toString()), folder);
      measure(
          "restate, back to 10m",
          jvms.paylake("restate", "-c", night.configFile().toString()),
          folder);
      answer.checkPaylake(night.configFile());
      if (run < runs) {

        new Scratch(night.warehouse()).delete();
        Night.build(folder, 1, orders, COMMIT_MILLIS);
      }
    }
    report("A new window over a day of " + count(orders) + " orders");
  }

  private void repeat(String name, Jvms jvms, Night night)
      throws IOException, InterruptedException {
    for (int run = 1; run <= runs; run++) {
      reconcile(name, jvms, night, Answer.of(night));
      undo(night);
    }
  }

  private void reconcile(String name, Jvms jvms, Night night, Answer answer)
      throws IOException, InterruptedException {
    measure(name, reconcile(jvms, night), new Scratch(night.warehouse()));
    answer.checkPaylake(night.configFile());
  }

  private static List<String> reconcile(Jvms jvms, Night night) {
    return jvms.paylake("reconcile", "-c", night.configFile().toString());
  }

  private static void undo(Night night) {
    Config config = Config.load(night.configFile());
    try (Warehouse warehouse = Warehouse.open(config)) {
      var hours = warehouse.corrections().rows(night.day(), Long.MAX_VALUE);
      new Reconciler(config).undo(hours.get(0).runId());
    }
  }

  private void measure(String name, List<String> command, Scratch folder)
      throws IOException, InterruptedException {
    Cost cost = Cost.of(command, folder.resolve("output.txt"));
    costs.computeIfAbsent(name, unused -> new ArrayList<>()).add(cost);
    note("%s: %.1f s.", name, cost.wallSeconds());
  }

  private void note(String format, Object... arguments) {
    spec.commandLine().getErr().println(String.format(Locale.ROOT, format, arguments));
  }

  private void report(String title) {
    double first = Sample.of(costs.values().iterator().next(), Cost::wallSeconds).median();
    var table = new TextTable("job", "wall s", "CPU s", "peak MB", "wall / first");
    costs.forEach(
        (name, measured) -> {
          Sample wall = Sample.of(measured, Cost::wallSeconds);
          table.row(
              name,
              wall.format(1),
              Sample.of(measured, Cost::cpuSeconds).format(1),
              Sample.of(measured, Cost::peakMegabytes).format(0),
              String.format(Locale.ROOT, "%.2fx", wall.median() / first));
        });
    costs.clear();
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        "%n%s; every answer right. Median (least-greatest) of %d; %d cores, %s, Java %s.%n%n",
        title,
        runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("java.version"));
    table.print(out);
  }
}
