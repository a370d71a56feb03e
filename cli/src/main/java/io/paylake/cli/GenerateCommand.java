package io.paylake.cli;

import static io.paylake.common.text.TextTable.count;
import static io.paylake.common.text.TextTable.percent;

import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Durations;
import io.paylake.common.text.ProgressLine;
import io.paylake.common.text.TextTable;
import io.paylake.shop.Destination;
import io.paylake.shop.ProviderOutage;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.shop.Truth;
import io.paylake.shop.TruthFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description = "Makes seeded shop traffic in files or Kafka, and prints its right answer.")
final class GenerateCommand extends BaseCommand {
  private static final long ORDERS_BETWEEN_FLUSHES = 100_000;

  @Mixin private DestinationOptions where;
  @Mixin private TrafficOptions what;

  @Option(
      names = "--truth",
      paramLabel = "FILE",
      description = "Also write each order's right row (for paid-when: any-payment) as CSV.")
  private @Nullable Path truthFile;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Config config = where.config();
    SampleReader reader = where.reader(config);
    Traffic traffic =
        what.traffic(config == null ? Rules.DEFAULT : config.rules(), reader::readsStatus);
    reader.requireAgreement(traffic);
    if (!what.realTime() && traffic.end() > System.currentTimeMillis()) {
      throw new ConfigException(
          "The traffic may last until %s, and paylake rejects records from the future."
                  .formatted(Times.format(traffic.end()))
              + " Give an earlier --start, or add --real-time.");
    }
    if (truthFile != null) {
      where.claim(truthFile);
    }
    try (Destination destination = where.open(config, traffic)) {
      if (truthFile != null) {
        TruthFile.write(traffic, truthFile);
      }
      var sender = new TrafficSender(traffic, destination);
      play(sender, traffic);
      sender.sentTable().print(out());
    }
    printAnswer(out(), traffic);
    reader.advise(traffic, err());
    where.offerConfig(traffic, err());
    return 0;
  }

  private void play(TrafficSender sender, Traffic traffic) throws InterruptedException {
    long step = Math.max(1000, (long) (ORDERS_BETWEEN_FLUSHES * 1000 / traffic.rate()));
    try (var progress = new ProgressLine(err())) {
      long until = traffic.start();
      while (sender.playUntil(until)) {
        progress.update("Sent " + count(sender.rowsSent()) + " records.");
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
    TextTable table =
        new TextTable("", "count", "share", "amount")
            .row("orders", orders, null, truth.amount())
            .row(
                "paid within " + Durations.format(traffic.window()),
                truth.paidInTime(),
                percent(truth.paidInTime(), orders),
                truth.paidAmount())
            .row("paid later", truth.paidLater(), percent(truth.paidLater(), orders), null)
            .row("never paid", truth.neverPaid(), percent(truth.neverPaid(), orders), null)
            .row("payments", truth.payments(), null, null);
    if (traffic.hasFailures()) {
      long failed = truth.failedAttempts();
      table.row("failed attempts", failed, percent(failed, failed + truth.payments()), null);
    }
    if (traffic.hasFailures() || traffic.hasCancellations()) {
      for (Outcome outcome :
          List.of(Outcome.CANCELLED, Outcome.PAYMENT_FAILED, Outcome.NOT_ATTEMPTED)) {
        long count = truth.ordersThatAre(outcome);
        table.row("outcome " + outcome.label(), count, percent(count, orders), null);
      }
    }
    table.print(out);
    ProviderOutage outage = ProviderOutage.in(traffic);
    if (outage != null) {
      out.printf(
          "%nThe provider %s fails every attempt from %s until %s.%n",
          outage.provider(), Times.format(outage.from()), Times.format(outage.until()));
    }
  }
}
