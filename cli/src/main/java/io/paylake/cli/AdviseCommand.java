package io.paylake.cli;

import io.paylake.cli.advise.Advice;
import io.paylake.cli.advise.Delays;
import io.paylake.cli.advise.Observed;
import io.paylake.cli.advise.Sampled;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.warehouse.Warehouse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "advise", description = "Measures delays, and recommends watermark settings.")
final class AdviseCommand implements Callable<Integer> {
  private static final int MOST_ROWS = 2_000_000;

  @Spec private CommandSpec spec;
  @Mixin private ConfigOption configOption;

  @Option(
      names = "--last",
      paramLabel = "DURATION",
      defaultValue = "1d",
      converter = DurationConverter.class,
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
    Config config = configOption.load();
    Delays delays = sample || !hasWarehouse(config) ? null : Observed.read(config, last.toMillis());
    if (delays == null || delays.isEmpty()) {
      delays = Sampled.read(config, rows);
    }
    if (delays.isEmpty()) {
      throw new PaylakeException(
          "The sources hold no usable record to measure. \"paylake check\" shows what is there.");
    }
    new Advice(config, delays, spec.commandLine().getOut()).print();
    return 0;
  }

  private static boolean hasWarehouse(Config config) {
    Optional<Warehouse> found = Warehouse.find(config);
    found.ifPresent(Warehouse::close);
    return found.isPresent();
  }
}
