package io.paylake.cli;

import io.paylake.cli.demo.Demo;
import io.paylake.cli.demo.DemoFolder;
import io.paylake.cli.demo.LiveDemo;
import io.paylake.cli.stream.StopSignal;
import io.paylake.common.config.ConfigException;
import java.io.PrintWriter;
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

  @Option(names = "--live", description = "Keep the traffic flowing, and serve the dashboard.")
  private boolean live;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "With --live, the dashboard's port (default: ${DEFAULT-VALUE}).")
  private int port = DashboardCommand.DEFAULT_PORT;

  @Override
  public Integer call() throws Exception {
    if (orders < FEWEST_ORDERS || orders > MOST_ORDERS) {
      throw new ConfigException(
          "--orders is %d, but must be from %d to %d. For other sizes, see \"paylake generate\"."
              .formatted(orders, FEWEST_ORDERS, MOST_ORDERS));
    }
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    try (DemoFolder folder = DemoFolder.claim(dir)) {
      if (live) {
        try (StopSignal stop = StopSignal.install(err)) {
          new LiveDemo(folder, orders, out, err).run(port, stop::requested);
        }
      } else {
        new Demo(folder, orders, out, err).run();
      }
    }
    return 0;
  }
}
