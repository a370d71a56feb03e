package io.paylake.cli;

import io.paylake.common.config.Config;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A command that takes {@code -c}. */
abstract class ConfiguredCommand extends BaseCommand {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      defaultValue = "paylake.yaml",
      description = "The configuration (default: ${DEFAULT-VALUE}).")
  private Path file;

  /** Reads the configuration, and from then on logs into its warehouse's folder. */
  final Config loadConfig() {
    Config config = Config.load(file);
    String warehouse = config.warehouse().path();
    if (warehouse != null && spec.root().userObject() instanceof Paylake paylake) {
      paylake.logs().keepIn(Path.of(warehouse), spec.name());
    }
    return config;
  }
}
