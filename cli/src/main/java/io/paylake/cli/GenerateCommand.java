package io.paylake.cli;

import static io.paylake.cli.console.TextTable.count;
import static io.paylake.cli.console.TextTable.percent;

import io.paylake.cli.console.ProgressLine;
import io.paylake.cli.console.TextTable;
import io.paylake.cli.traffic.Destination;
import io.paylake.cli.traffic.Player;
import io.paylake.cli.traffic.Traffic;
import io.paylake.cli.traffic.Truth;
import io.paylake.cli.traffic.TruthFile;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "generate",
    description = "Makes seeded shop traffic in files or Kafka, and prints its right answer.")
final class GenerateCommand implements Callable<Integer> {
  private static final long ORDERS_BETWEEN_FLUSHES = 100_000;

  @Spec private CommandSpec spec;
  @Mixin private DestinationOptions where;
  @Mixin private TrafficOptions what;

  @Option(
      names = "--truth",
      paramLabel = "FILE",
      description = "Also write each order's right row (for paid-when: any-payment) as CSV.")
  private @Nullable Path truthFile;

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = spec.commandLine().getOut();
    Config config = where.config();
    Traffic traffic = what.traffic(config == null ? Rules.DEFAULT : config.rules());
    if (!what.realTime() && traffic.end() > System.currentTimeMillis()) {
      throw new ConfigException(
          "The traffic may last until %s, and paylake rejects records from the future."
                  .formatted(Times.format(traffic.end()))
              + " Give an earlier --start, or add --real-time.");
    }
    if (truthFile != null) {
      where.claim(truthFile);
    }
    try (Destination destination = where.open(config)) {
      if (truthFile != null) {
        TruthFile.write(traffic, truthFile);
      }
      var player = new Player(traffic, destination);
      play(player, traffic);
      player.sentTable().print(out);
    }
    printAnswer(out, traffic);
    where.offerConfig(spec.commandLine().getErr());
    return 0;
  }

  private void play(Player player, Traffic traffic) throws InterruptedException {
    long step = Math.max(1000, (long) (ORDERS_BETWEEN_FLUSHES * 1000 / traffic.rate()));
    try (var progress = new ProgressLine(spec.commandLine().getErr())) {
      long until = traffic.start();
      while (player.playUntil(until)) {
        progress.update("Sent " + count(player.rowsSent()) + " records.");
        until += step;
        if (what.realTime() && until > System.currentTimeMillis()) {
          Thread.sleep(1000 - System.currentTimeMillis() % 1000);
          until = Math.min(until, System.currentTimeMillis());
        }
      }
    }
  }

  private static void printAnswer(PrintWriter out, Traffic traffic) {
    Truth truth = Truth.of(traffic);
    long orders = truth.orders();
    out.printf(
        "%nThe right answer for seed %d from %s:%n%n",
        traffic.seed(), Times.format(traffic.start()));
    new TextTable("", "count", "share", "amount")
        .row("orders", orders, null, truth.amount())
        .row(
            "paid within " + Durations.format(traffic.window()),
            truth.paidInTime(),
            percent(truth.paidInTime(), orders),
            truth.paidAmount())
        .row("paid later", truth.paidLater(), percent(truth.paidLater(), orders), null)
        .row("never paid", truth.neverPaid(), percent(truth.neverPaid(), orders), null)
        .row("payments", truth.payments(), null, null)
        .print(out);
  }
}
