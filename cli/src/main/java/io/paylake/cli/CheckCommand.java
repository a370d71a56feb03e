package io.paylake.cli;

import io.paylake.common.config.ConfigException;
import io.paylake.diagnostics.setup.Check;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = {
      "Tests the configuration, the connections and a sample of each input.",
      "It shows the decoded records and why any would be rejected, and writes no table or offset."
    })
final class CheckCommand extends ConfiguredCommand {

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
    return new Check(loadConfig(), sample, show, out(), err()).run();
  }
}
