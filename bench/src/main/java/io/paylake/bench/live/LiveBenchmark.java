package io.paylake.bench.live;

import io.paylake.bench.BrokerProcess;
import io.paylake.bench.Jvms;
import io.paylake.bench.Scratch;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.shop.KafkaDestination;
import io.paylake.shop.Traffic;
import io.paylake.shop.TrafficSender;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Fills one window as a backlog, lets the stream catch up, and then measures in real time. */
@Command(name = "live", description = "The live feed's latency, as a Kafka consumer sees it.")
public final class LiveBenchmark implements Callable<Integer> {
  private static final long BOUND_MILLIS = 8_000;
  private static final long SETTLE_MILLIS = 5_000;
  private static final long PATIENCE_MILLIS = 5 * Times.MINUTE;

  /** Payments after the deadline take five minutes to build up, so they are not counted on. */
  private static final double EVENTS_PER_ORDER = 1.7;

  private static final String TOPIC = "paylake-live";
  private static final String CONFIG =
      """
      orders:
        kafka: {bootstrap-servers: "%1$s", topic: orders}
        dimensions: [region]
        watermark: {max-delay: %2$dms}
      payments:
        kafka: {bootstrap-servers: "%1$s", topic: payments}
      window: %3$dm
      warehouse: {path: warehouse}
      flink: {parallelism.default: 2}
      live:
        kafka: {bootstrap-servers: "%1$s", topic: %4$s}
        unpaid-threshold: %5$d
      """;

  @Spec private CommandSpec spec;

  @Option(names = "--rate", paramLabel = "N", description = "Orders and payments a second.")
  private int rate = 20_000;

  @Option(names = "--window", paramLabel = "MINUTES", description = "The time to pay.")
  private int windowMinutes = 2;

  @Option(names = "--minutes", paramLabel = "N", description = "How long to measure.")
  private int minutes = 1;

  @Option(names = "--threshold", paramLabel = "N", description = "live.unpaid-threshold.")
  private int threshold = 3;

  @Override
  public Integer call() throws IOException {
    if (rate < 1 || windowMinutes < 1 || minutes < 1 || threshold < 1) {
      throw new ParameterException(spec.commandLine(), "Every option must be at least 1.");
    }
    Scratch scratch = Scratch.create("live");
    try (BrokerProcess broker = BrokerProcess.start(scratch.resolve("broker"), new Jvms());
        var topics = new Paced(KafkaDestination.at(broker.bootstrapServers(), 4))) {
      String servers = broker.bootstrapServers();
      Path config = scratch.resolve("paylake.yaml");
      Files.writeString(
          config, CONFIG.formatted(servers, BOUND_MILLIS, windowMinutes, TOPIC, threshold));
      Process job =
          new ProcessBuilder(new Jvms("-Xmx8g").paylake("run", "-c", config.toString()))
              .redirectErrorStream(true)
              .redirectOutput(scratch.resolve("output.txt").toFile())
              .start();
      var listener = new Listener(servers, TOPIC);
      try {
        Traffic traffic = traffic();
        measure(new Session(traffic, new TrafficSender(traffic, topics), job, scratch), listener);
      } finally {
        job.destroyForcibly().onExit().join();
        listener.stop();
      }
    }
    scratch.delete();
    return 0;
  }

  private Traffic traffic() {
    long window = windowMinutes * Times.MINUTE;
    long longest = window + minutes * Times.MINUTE + 3 * PATIENCE_MILLIS;
    return Traffic.plain()
        .start(System.currentTimeMillis() - window)
        .window(window, Times.MINUTE)
        .rate(rate / EVENTS_PER_ORDER)
        .orders((long) (rate / EVENTS_PER_ORDER * longest / 1000))
        .build();
  }

  private void measure(Session session, Listener listener) {
    PrintWriter err = spec.commandLine().getErr();
    err.println("Filling the window, and waiting for the stream to catch up.");
    session.playUntil(
        () -> listener.newestDeadline() > System.currentTimeMillis() - BOUND_MILLIS - SETTLE_MILLIS,
        PATIENCE_MILLIS);
    err.printf("Measuring for %d s.%n", minutes * 60);
    long startedAt = System.currentTimeMillis();
    long rowsBefore = session.sender().rowsSent();
    long from = startedAt + SETTLE_MILLIS;
    long until = from + minutes * Times.MINUTE;
    session.playUntil(
        () -> listener.newestDeadline() > until + SETTLE_MILLIS,
        until - startedAt + PATIENCE_MILLIS);
    long rows = session.sender().rowsSent() - rowsBefore;
    long perSecond = rows * 1000 / (System.currentTimeMillis() - startedAt);
    listener.stop();
    report(new Measured(session.traffic(), listener, from, until), perSecond);
  }

  private void report(Measured measured, long perSecond) {
    long[] delays = measured.alertDelays();
    long users = measured.usersDelay(threshold);
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        "%,d events/s, a window of %d min, a bound of %d s, %,d alerts%n",
        perSecond, windowMinutes, BOUND_MILLIS / 1000, delays.length);
    out.printf(
        "deadline + bound to alert:    P50 %.2f s, P99 %.2f s, most %.2f s%n",
        (delays[delays.length / 2] - BOUND_MILLIS) / 1e3,
        (delays[(int) (delays.length * 0.99)] - BOUND_MILLIS) / 1e3,
        (delays[delays.length - 1] - BOUND_MILLIS) / 1e3);
    out.printf("minute's end to its last user: %.2f s%n", users / 1e3);
    out.flush();
  }

  private record Session(Traffic traffic, TrafficSender sender, Process job, Scratch scratch) {
    void playUntil(BooleanSupplier done, long patienceMillis) {
      long giveUpAt = System.currentTimeMillis() + patienceMillis;
      while (!done.getAsBoolean()) {
        if (!job.isAlive() || System.currentTimeMillis() > giveUpAt) {
          throw new PaylakeException("The stream ended or fell behind. See " + scratch.path());
        }
        sender.playUntil(System.currentTimeMillis() + 2_000);
      }
    }
  }
}
