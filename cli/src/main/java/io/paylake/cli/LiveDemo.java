package io.paylake.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.reconcile.Reconciler;
import io.paylake.runtime.StreamRun;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.LocalBroker;
import io.paylake.shop.SampleConfig;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import io.paylake.warehouse.Warehouse;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** A shop that has been open for some hours and goes on selling, with the dashboard on top. */
final class LiveDemo {
  private static final long OPEN_FOR = Times.DAY;
  private static final long FIRST_RECONCILE_SECONDS = 30;
  private static final long RECONCILE_SECONDS = 300;

  private final DemoFolder folder;
  private final Traffic traffic;
  private final PrintWriter out;
  private final PrintWriter err;

  /** The shop averages {@code orders} orders in as many hours as it has been open. */
  LiveDemo(DemoFolder folder, int orders, PrintWriter out, PrintWriter err) {
    this.folder = folder;
    this.out = out;
    this.err = err;
    long past = Demo.HOURS * Times.HOUR;
    this.traffic =
        Demo.shop(orders)
            .orders(orders * (past + OPEN_FOR) / past)
            .start(Times.minuteOf(System.currentTimeMillis()) - past)
            .build();
  }

  /** Runs until a stop is wanted, or the shop's day is over. */
  void run(int port, BooleanSupplier stopWanted) throws Exception {
    var steps = new DemoSteps(err);
    try (LocalBroker broker =
            steps.perform("Starting Kafka", () -> LocalBroker.start(folder.kafka()));
        var topics = KafkaDestination.at(broker.bootstrapServers(), Demo.PARTITIONS)) {
      String yaml = SampleConfig.forKafka(broker.bootstrapServers(), traffic);
      Files.writeString(folder.config(), Demo.NOTE + yaml + "checkpoints: {interval: 5s}\n");
      Config config = Config.load(folder.config());
      Warehouse.openForWriting(config).close();
      var sender = new TrafficSender(traffic, topics);
      steps.perform("Sending the past hours", () -> sender.playUntil(System.currentTimeMillis()));
      try (Dashboard dashboard = Dashboard.start(config, port, Diagnosis::healthOf);
          StreamRun stream = StreamRun.start(config, RunOptions.of(RunMode.LIVE), null, err)) {
        out.println("The dashboard is at " + dashboard.address());
        out.println("Orders keep coming, and reconcile runs every five minutes. Ctrl-C stops.");
        keepGoing(config, sender, stream, stopWanted);
      }
    }
    out.println("The tables stay in " + folder.warehouse() + ".");
  }

  private void keepGoing(
      Config config, TrafficSender sender, StreamRun stream, BooleanSupplier stopWanted)
      throws Exception {
    var timer = Executors.newScheduledThreadPool(2);
    Runnable sell = () -> sender.playUntil(System.currentTimeMillis());
    Runnable reconcile = () -> new Reconciler(config).reconcile();
    // A repeated task is done only if it has failed.
    List<Future<?>> tasks =
        List.of(
            timer.scheduleWithFixedDelay(sell, 0, 1, SECONDS),
            timer.scheduleWithFixedDelay(
                reconcile, FIRST_RECONCILE_SECONDS, RECONCILE_SECONDS, SECONDS));
    try {
      stream.await(
          () ->
              stopWanted.getAsBoolean()
                  || System.currentTimeMillis() > traffic.end()
                  || tasks.stream().anyMatch(Future::isDone));
      for (Future<?> task : tasks) {
        if (task.isDone()) {
          task.get();
        }
      }
    } finally {
      timer.shutdown();
      timer.awaitTermination(5, MINUTES);
    }
  }
}
