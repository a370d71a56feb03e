package io.paylake.cli;

import io.paylake.cli.console.ProgressLine;
import io.paylake.cli.status.Diagnosis;
import io.paylake.cli.status.Hours;
import io.paylake.cli.status.Status;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.Warehouse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "wait", description = "Waits until event time up to an instant is complete.")
final class WaitCommand implements Callable<Integer> {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;
  private static final String NO_WAREHOUSE = "there is no warehouse yet";

  @Spec private CommandSpec spec;
  @Mixin private ConfigOption configOption;

  @Option(
      names = "--until",
      required = true,
      paramLabel = "TIME",
      description = "All time before this must be sealed and not suspect: " + TimeText.HINT + ".")
  private String until = "";

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Disregard the state of hours before this.")
  private @Nullable String from;

  @Option(names = "--reconciled", description = "Wait until it is reconciled too.")
  private boolean reconciled;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "Give up after this long, with exit status 1. 0 looks once.")
  private @Nullable Duration timeout;

  @Override
  public Integer call() throws InterruptedException {
    Config config = configOption.load();
    long end = TimeText.parse("--until", until, config.timeZone());
    long start = from == null ? Times.NONE : TimeText.parse("--from", from, config.timeZone());
    if (start >= end) {
      throw new ConfigException("--from is " + from + ", but must be before --until.");
    }
    long began = System.currentTimeMillis();
    try (var line = new ProgressLine(spec.commandLine().getErr())) {
      String obstacle;
      while ((obstacle = obstacle(config, start, end)) != null) {
        long waited = System.currentTimeMillis() - began;
        long left = timeout == null ? Long.MAX_VALUE : timeout.toMillis() - waited;
        if (left <= 0) {
          throw gaveUp(config, end, obstacle);
        }
        line.update("Waiting: " + obstacle);
        Thread.sleep(
            Math.min(left, Math.min(FIRST_PAUSE_MILLIS + waited / 10, LONGEST_PAUSE_MILLIS)));
      }
    }
    String state = reconciled ? "reconciled" : "sealed";
    spec.commandLine().getOut().println("Time before " + Times.format(end) + " is " + state + ".");
    return 0;
  }

  private @Nullable String obstacle(Config config, long start, long end) {
    Optional<Warehouse> found = Warehouse.find(config);
    if (found.isEmpty()) {
      return NO_WAREHOUSE;
    }
    try (Warehouse warehouse = found.get()) {
      long frontier = warehouse.frontier().read();
      if (frontier < end) {
        return frontier == Times.NONE
            ? "no hour is sealed yet"
            : "sealed time ends at " + Times.format(frontier);
      }
    }
    Hours hours = Hours.read(config, start, end);
    if (hours.suspect() > 0) {
      return "the hour from " + Times.format(hours.firstSuspect()) + " is suspect";
    }
    return reconciled && hours.unreconciled() > 0
        ? "the hour from " + Times.format(hours.firstUnreconciled()) + " is not reconciled"
        : null;
  }

  private static PaylakeException gaveUp(Config config, long end, String obstacle) {
    String message = "Gave up waiting for " + Times.format(end) + ": " + obstacle + ".";
    if (obstacle.equals(NO_WAREHOUSE)) {
      return new PaylakeException(message);
    }
    Status status = Status.read(config, System.currentTimeMillis());
    return new PaylakeException(message + "\n" + Diagnosis.of(status).sentence());
  }
}
