package io.paylake.bench.join;

import static io.paylake.common.text.TextTable.count;

import io.paylake.bench.BrokerProcess;
import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Scratch;
import io.paylake.bench.join.Workload.Variant;
import io.paylake.common.text.TextTable;
import io.paylake.shop.Truth;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Stops jobs while every order is still open, and measures what that leaves. */
@Command(name = "state", description = "The size of open orders, and the time to restore them.")
public final class StateBenchmark implements Callable<Integer> {
  /** Ten minutes of the usual workload, so that no order has reached its deadline at the end. */
  private static final long ONE_WINDOW = 600_000;

  private enum Part {
    SIZE,
    RESTORE
  }

  @Spec private CommandSpec spec;

  @Option(names = "--parts", split = ",", paramLabel = "PART", description = "size, restore.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--orders", paramLabel = "N", description = "The open orders to restore.")
  private long orders = 20_000_000;

  @Option(names = "--data", paramLabel = "FOLDER", description = "As for the join benchmark.")
  private @Nullable Path data;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Scratch scratch = Scratch.create("state");
    Path folder = data != null ? data : scratch.resolve("broker");
    try (BrokerProcess broker = BrokerProcess.start(folder, new Jvms())) {
      String servers = broker.bootstrapServers();
      if (parts.contains(Part.SIZE)) {
        compareSizes(trial(Workload.load(Variant.USUAL, ONE_WINDOW, servers, folder)), scratch);
      }
      if (parts.contains(Part.RESTORE)) {
        restore(trial(Workload.load(Variant.BURST, orders, servers, folder)), scratch);
      }
    }
    scratch.delete();
    return 0;
  }

  private static Trial trial(Workload workload) {
    return new Trial(workload, Truth.of(workload.traffic()), new Jvms("-Xmx2g"), false);
  }

  private void compareSizes(Trial trial, Scratch scratch) throws IOException, InterruptedException {
    double own = trial.savepointBytes(Job.PAYLAKE, scratch.folder("size"));
    double peer = trial.savepointBytes(Job.INTERVAL_ROCKSDB, scratch.folder("peer"));
    var table = new TextTable("job", "bytes for each open order", "/ paylake");
    table.row(Job.PAYLAKE, tenths(own / ONE_WINDOW), "1.00x");
    table.row(
        Job.INTERVAL_ROCKSDB,
        tenths(peer / ONE_WINDOW),
        String.format(Locale.ROOT, "%.2fx", peer / own));
    print("A savepoint of " + count(ONE_WINDOW) + " open orders, and their payments.", table);
  }

  private void restore(Trial trial, Scratch scratch) throws IOException, InterruptedException {
    Scratch folder = scratch.folder("restore");
    var table = new TextTable("run", "wall s", "peak MB");
    row(table, "read all, stop", trial.readAndStop(folder));
    row(table, "restore, stop", trial.readAndStop(folder));
    row(table, "restore, close all", trial.run(Job.PAYLAKE, folder).cost());
    print(count(orders) + " open orders in a 2 GB heap. The answer is right.", table);
  }

  private static void row(TextTable table, String name, Cost cost) {
    table.row(name, tenths(cost.wallSeconds()), Math.round(cost.peakMegabytes()));
  }

  private static String tenths(double number) {
    return String.format(Locale.ROOT, "%.1f", number);
  }

  private void print(String title, TextTable table) {
    PrintWriter out = spec.commandLine().getOut();
    out.printf("%n%s%n%n", title);
    table.print(out);
  }
}
