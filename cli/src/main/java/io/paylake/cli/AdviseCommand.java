package io.paylake.cli;

import io.paylake.common.config.ConfigException;
import io.paylake.diagnostics.advise.Advice;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "advise", description = "Measures delays, and recommends watermark settings.")
final class AdviseCommand extends ConfiguredCommand {
  private static final int MOST_ROWS = 2_000_000;

  @Option(
      names = "--last",
      paramLabel = "DURATION",
      defaultValue = "1d",
      description = "How much of the stream's record to use (default: ${DEFAULT-VALUE}).")
  private Duration last = Duration.ZERO;

  @Option(
      names = "--sample",
      description =
          "Sample the sources even if the stream has run. Before any run, it always does.")
  private boolean sample;

  @Option(
      names = "--rows",
      paramLabel = "N",
      defaultValue = "200000",
      description = "The sample's size for each input (default: ${DEFAULT-VALUE}).")
  private int rows;

  @Override
  public Integer call() {
    if (rows < 1 || rows > MOST_ROWS) {
      throw new ConfigException("--rows is " + rows + ", but must be from 1 to " + MOST_ROWS + ".");
    }
    Advice.of(loadConfig(), sample, last.toMillis(), rows, out()).print();
    return 0;
  }
}
