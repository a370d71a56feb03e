package io.paylake.bench.query;

import static io.paylake.common.text.TextTable.count;

import io.paylake.bench.Cost;
import io.paylake.bench.Jvms;
import io.paylake.bench.Sample;
import io.paylake.bench.Scratch;
import io.paylake.bench.Sql;
import io.paylake.bench.query.Visit.Wait;
import io.paylake.common.PaylakeException;
import io.paylake.common.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times whole processes, started as {@code ./paylake} starts them. */
@Command(
    name = "query",
    description = "The wait for a query on the metrics, and for the dashboard.")
public final class QueryBenchmark implements Callable<Integer> {
  private static final String DAILY =
      "SELECT order_date, sum(orders), sum(paid_orders) FROM order_metrics GROUP BY 1 ORDER BY 1";

  @Spec private CommandSpec spec;

  @Option(names = "--orders", paramLabel = "N", description = "The size of a new warehouse.")
  private long orders = 10_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each measurement.")
  private int runs = 3;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "Read this configuration's warehouse, which must be at rest, and build none.")
  private @Nullable Path existing;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Scratch scratch = Scratch.create("query");
    Path config = existing != null ? existing : build(scratch);
    List<String> days =
        Sql.onPaylake(
            config,
            "SELECT order_date, count(*), count(*) FILTER (paid_in_time) FROM orders"
                + " GROUP BY 1 ORDER BY 1");
    long stored = days.stream().mapToLong(day -> Long.parseLong(day.split(",", -1)[1])).sum();
    require(existing != null || stored == orders, "The warehouse", scratch);
    Jvms jvms = new Jvms().withClassArchive();
    List<Cost> queries = new ArrayList<>();
    List<Visit> visits = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      Path output = scratch.resolve("query.out");
      String file = config.toString();
      queries.add(Cost.of(jvms.paylake("query", "-c", file, "--format", "csv", DAILY), output));
      require(Files.readAllLines(output).containsAll(days), "The query", scratch);
      List<String> dashboard = jvms.paylake("dashboard", "-c", file, "--port", "0");
      visits.add(Visit.of(dashboard, scratch.resolve("dashboard.out")));
      require(visits.get(run).orders() == stored, "The dashboard", scratch);
    }
    new TextTable(count(stored) + " orders", "seconds")
        .row("query on the metrics, whole process", Sample.of(queries, Cost::wallSeconds).format(2))
        .row("dashboard: start, with its opening view", Sample.of(visits, Visit::start).format(2))
        .print(spec.commandLine().getOut());
    printWaits(visits);
    scratch.delete();
    return 0;
  }

  private void printWaits(List<Visit> visits) {
    var table = new TextTable("seconds in the browser", "quick cards", "all cards", "slowest card");
    for (String view : visits.get(0).waits().keySet()) {
      List<Wait> waits = visits.stream().map(visit -> visit.waits().get(view)).toList();
      table.row(
          view,
          Sample.of(waits, Wait::quick).format(2),
          Sample.of(waits, Wait::all).format(2),
          Sample.of(waits, Wait::slowest).format(2));
    }
    spec.commandLine().getOut().println();
    table.print(spec.commandLine().getOut());
  }

  private Path build(Scratch scratch) throws IOException, InterruptedException {
    spec.commandLine().getErr().printf("Building a warehouse of %s orders.%n", count(orders));
    Jvms jvms = new Jvms("-Xmx8g");
    Path shop = scratch.resolve("shop");
    Path config = shop.resolve("paylake.yaml");
    Cost.of(
        jvms.paylake(
            "generate",
            "--to=" + shop,
            "--orders=" + orders,
            "--duration=30d",
            "--start=2026-03-01T00:00:00Z",
            "--format=csv"),
        scratch.resolve("generate.out"));
    Cost.of(jvms.paylake("load", "-c", config.toString()), scratch.resolve("load.out"));
    return config;
  }

  private static void require(boolean right, String what, Scratch scratch) {
    if (!right) {
      throw new PaylakeException(what + " has the wrong count of orders. See " + scratch.path());
    }
  }
}
