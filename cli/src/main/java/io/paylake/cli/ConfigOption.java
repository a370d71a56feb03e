package io.paylake.cli;

import io.paylake.common.config.Config;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -c} option, as a picocli mixin. */
public final class ConfigOption {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      defaultValue = "paylake.yaml",
      description = "The configuration (default: ${DEFAULT-VALUE}).")
  private Path file;

  public Path file() {
    return file;
  }

  /** Reads the configuration, and from then on logs into its warehouse's folder. */
  public Config load() {
    Config config = Config.load(file);
    String warehouse = config.warehouse().path();
    if (warehouse != null && command.root().userObject() instanceof Paylake paylake) {
      paylake.logs().keepIn(Path.of(warehouse), command.name());
    }
    return config;
  }
}
