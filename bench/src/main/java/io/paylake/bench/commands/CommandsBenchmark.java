package io.paylake.bench.commands;

import static io.paylake.common.text.TextTable.count;

import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Sample;
import io.paylake.bench.Scratch;
import io.paylake.bench.Sql;
import io.paylake.common.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Walks through a user's day on CSV files of a shop's traffic, at each size. */
@Command(name = "commands", description = "Every command as a whole process, small and large.")
public final class CommandsBenchmark implements Callable<Integer> {
  private static final int WRONG_USAGE = 2;
  private static final String TOTALS =
      "SELECT sum(orders), sum(paid_orders), sum(paid_amount) FROM order_metrics";

  @Spec private CommandSpec spec;

  @Option(names = "--orders", split = ",", paramLabel = "N", description = "The sizes.")
  private List<Long> sizes = List.of(60L, 2_000_000L);

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each command.")
  private int runs = 1;

  private final Map<String, Map<Long, List<Cost>>> costs = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (int run = 0; run < runs; run++) {
      for (long orders : sizes) {
        Scratch folder = Scratch.create("commands");
        new Walk(folder, orders).run();
        folder.delete();
      }
    }
    var table =
        new TextTable(
            Stream.concat(Stream.of("seconds"), sizes.stream().map(n -> count(n) + " orders"))
                .toArray(String[]::new));
    costs.forEach(
        (name, bySize) -> {
          List<Object> row = new ArrayList<>(List.of(name));
          bySize.values().forEach(each -> row.add(Sample.of(each, Cost::wallSeconds).format(1)));
          table.row(row.toArray());
        });
    table.print(spec.commandLine().getOut());
    return 0;
  }

  private final class Walk {
    private final Scratch folder;
    private final long orders;
    private final Path config;

    Walk(Scratch folder, long orders) {
      this.folder = folder;
      this.orders = orders;
      this.config = folder.resolve("paylake.yaml");
    }

    void run() throws IOException, InterruptedException {
      time("--help", 0, "--help");
      Path misspelt = Files.writeString(folder.resolve("misspelt.yaml"), "windov: 10m\n");
      time("a configuration error", WRONG_USAGE, "run", "-c", misspelt.toString());
      String traffic = "--format=csv --late=1% --duplicates=1% --duration=24h --orders=" + orders;
      List<String> generate = new ArrayList<>(List.of("generate", "--to=" + folder.path()));
      generate.addAll(List.of(traffic.split(" ", -1)));
      time("generate", 0, generate.toArray(String[]::new));
      time("init", 0, "init", path("orders.csv"), path("payments.csv"), "-o", path("drafted.yaml"));
      onConfig("check");
      onConfig("run", "--drain");
      onConfig("reconcile");
      onConfig("status");
      onConfig("advise");
      onConfig("report");
      onConfig("verify");
      onConfig("ddl", "--engine=spark");
      String order = Sql.onPaylake(config, "SELECT max(order_id) FROM orders").get(0);
      time("explain", 0, "explain", "-c", config.toString(), order);
      time("query pay_rate_daily", 0, "query", "-c", config.toString(), "FROM pay_rate_daily");
      Sql.require(config, "SELECT count(*) FROM orders", List.of("" + orders));
      List<String> streamed = Sql.onPaylake(config, TOTALS);
      new Scratch(folder.resolve("warehouse")).delete();
      onConfig("load");
      Sql.require(config, TOTALS, streamed);
      repair(order, streamed);
    }

    private void repair(String order, List<String> totals)
        throws IOException, InterruptedException {
      String yaml = Files.readString(config);
      Path moved =
          Files.writeString(
              folder.resolve("moved.yaml"),
              yaml.replaceFirst("path: \\S*warehouse", "path: moved"));
      time("copy", 0, "copy", "-c", config.toString(), "--to", moved.toString());
      Sql.require(moved, TOTALS, totals);
      time(
          "restate, reading all again",
          0,
          "restate",
          "-c",
          config.toString(),
          "--from",
          "2000-01-01");
      String user = Sql.onPaylake(config, "SELECT max(user_id) FROM orders").get(0);
      time("erase", 0, "erase", "-c", config.toString(), "--user", user);
      Sql.require(config, TOTALS, totals);
      time(
          "delete, one order",
          0,
          "delete",
          "-c",
          config.toString(),
          "--where",
          "order_id = '" + order + "'");
      Sql.require(config, "SELECT count(*) FROM orders", List.of("" + (orders - 1)));
    }

    private String path(String name) {
      return folder.resolve(name).toString();
    }

    private void onConfig(String... words) throws IOException, InterruptedException {
      Stream<String> args = Stream.concat(Stream.of(words), Stream.of("-c", config.toString()));
      time(String.join(" ", words), 0, args.toArray(String[]::new));
    }

    private void time(String name, int status, String... args)
        throws IOException, InterruptedException {
      costs
          .computeIfAbsent(name, unused -> new LinkedHashMap<>())
          .computeIfAbsent(orders, unused -> new ArrayList<>())
          .add(Cost.of(Jvms.launcher(args), status, folder.resolve("output.txt")));
    }
  }
}
