package io.paylake.cli;

import io.paylake.cli.demo.Demo;
import io.paylake.cli.demo.DemoFolder;
import io.paylake.common.config.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Shows the whole product on an embedded Kafka, Flink and catalog, with no set-up.")
final class DemoCommand implements Callable<Integer> {
  private static final int FEWEST_ORDERS = 1_000;
  private static final int MOST_ORDERS = 1_000_000;

  @Spec private CommandSpec spec;

  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description = "Where to leave the warehouse and its configuration (default: paylake-demo).")
  private Path dir = Path.of("paylake-demo");

  @Option(
      names = "--orders",
      paramLabel = "N",
      description = "How many orders the shop takes (default: 100000).")
  private int orders = 100_000;

  @Override
  public Integer call() throws IOException {
    if (orders < FEWEST_ORDERS || orders > MOST_ORDERS) {
      throw new ConfigException(
          "--orders is %d, but must be from %d to %d. For other sizes, see \"paylake generate\"."
              .formatted(orders, FEWEST_ORDERS, MOST_ORDERS));
    }
    try (DemoFolder folder = DemoFolder.claim(dir)) {
      new Demo(folder, orders, spec.commandLine().getOut(), spec.commandLine().getErr()).run();
    }
    return 0;
  }
}
