package io.paylake.cli;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.common.config.ConfigException;
import io.paylake.runtime.StopSignal;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Shows the whole product on an embedded Kafka, Flink and catalog, with no set-up.")
final class DemoCommand extends BaseCommand {
  private static final int FEWEST_ORDERS = 1_000;
  private static final int MOST_ORDERS = 1_000_000;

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
  private int port = Dashboard.USUAL_PORT;

  @Override
  public Integer call() throws Exception {
    if (orders < FEWEST_ORDERS || orders > MOST_ORDERS) {
      throw new ConfigException(
          "--orders is %d, but must be from %d to %d. For other sizes, see \"paylake generate\"."
              .formatted(orders, FEWEST_ORDERS, MOST_ORDERS));
    }
    try (DemoFolder folder = DemoFolder.claim(dir)) {
      if (live) {
        try (StopSignal stop = StopSignal.install(err())) {
          new LiveDemo(folder, orders, out(), err()).run(port, stop::requested);
        }
      } else {
        new Demo(folder, orders, out(), err()).run();
      }
    }
    return 0;
  }
}
