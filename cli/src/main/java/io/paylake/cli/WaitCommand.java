package io.paylake.cli;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.text.ProgressLine;
import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.diagnostics.status.HourSummary;
import io.paylake.diagnostics.status.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "wait", description = "Waits until event time up to an instant is complete.")
final class WaitCommand extends ConfiguredCommand {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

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
      description = "Give up after this long, with exit status 1. 0 looks once.")
  private @Nullable Duration timeout;

  @Override
  public Integer call() throws InterruptedException {
    Config config = loadConfig();
    long end = TimeText.parse("--until", until, config.timeZone());
    long start = from == null ? Times.NONE : TimeText.parse("--from", from, config.timeZone());
    if (start >= end) {
      throw new ConfigException("--from is " + from + ", but must be before --until.");
    }
    long began = System.currentTimeMillis();
    try (var line = new ProgressLine(err())) {
      String obstacle;
      while ((obstacle = HourSummary.obstacle(config, start, end, reconciled)) != null) {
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
    out().println("Time before " + Times.format(end) + " is " + state + ".");
    return 0;
  }

  private static PaylakeException gaveUp(Config config, long end, String obstacle) {
    String message = "Gave up waiting for " + Times.format(end) + ": " + obstacle + ".";
    if (obstacle.equals(HourSummary.NO_WAREHOUSE)) {
      return new PaylakeException(message);
    }
    Status status = Status.read(config, null, System.currentTimeMillis());
    return new PaylakeException(message + "\n" + Diagnosis.of(status).sentence());
  }
}
