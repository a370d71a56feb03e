package io.paylake.bench;

import io.paylake.bench.chaos.ChaosBenchmark;
import io.paylake.bench.commands.CommandsBenchmark;
import io.paylake.bench.formats.FormatsBenchmark;
import io.paylake.bench.join.JoinBenchmark;
import io.paylake.bench.join.StateBenchmark;
import io.paylake.bench.live.LiveBenchmark;
import io.paylake.bench.query.QueryBenchmark;
import io.paylake.bench.reconcile.ReconcileBenchmark;
import io.paylake.cli.Logs;
import io.paylake.common.PaylakeException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bench/run}. */
@Command(
    name = "bench/run",
    synopsisSubcommandLabel = "BENCHMARK",
    scope = ScopeType.INHERIT,
    sortOptions = false,
    showDefaultValues = true,
    usageHelpWidth = 100,
    subcommands = {
      JoinBenchmark.class,
      StateBenchmark.class,
      ReconcileBenchmark.class,
      LiveBenchmark.class,
      QueryBenchmark.class,
      CommandsBenchmark.class,
      FormatsBenchmark.class,
      ChaosBenchmark.class,
    })
public final class Bench {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Bench() {}

  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(Bench::killChildren));
    var command =
        new CommandLine(new Bench())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, failed, parsed) -> report(failure, failed));
    Logs logs = Logs.open(command.getErr());
    int status = command.execute(args);
    logs.close();
    System.exit(status);
  }

  private static int report(Exception failure, CommandLine command) {
    PrintWriter err = command.getErr();
    if (failure instanceof PaylakeException) {
      err.println(failure.getMessage());
    } else {
      failure.printStackTrace(err);
    }
    return 1;
  }

  private static void killChildren() {
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
  }
}
