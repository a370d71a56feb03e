package io.paylake.cli;

import io.paylake.cli.inspect.Check;
import io.paylake.common.config.ConfigException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Tests the configuration, the connections and a sample of each input.",
      "It shows the decoded records and why any would be rejected, and writes no table or offset."
    })
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(
      names = "--sample",
      paramLabel = "N",
      defaultValue = "10000",
      description = "How many rows of each input to decode (default: ${DEFAULT-VALUE}).")
  private int sample;

  @Option(
      names = "--show",
      paramLabel = "N",
      defaultValue = "5",
      description = "How many decoded records of each input to print (default: ${DEFAULT-VALUE}).")
  private int show;

  @Override
  public Integer call() {
    if (sample < 1 || show < 0) {
      throw new ConfigException("--sample must be at least 1, and --show at least 0.");
    }
    return new Check(
            config.load(), sample, show, spec.commandLine().getOut(), spec.commandLine().getErr())
        .run();
  }
}
