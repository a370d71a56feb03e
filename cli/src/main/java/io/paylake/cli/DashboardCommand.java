package io.paylake.cli;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.diagnostics.status.Diagnosis;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "dashboard", description = "Serve a read-only page of the figures, until Ctrl-C.")
final class DashboardCommand extends ConfiguredCommand {

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port on loopback (default: ${DEFAULT-VALUE}). 0 takes any that is free.")
  private int port = Dashboard.USUAL_PORT;

  @Override
  public Integer call() throws InterruptedException {
    try (Dashboard dashboard = Dashboard.start(loadConfig(), port, Diagnosis::healthOf)) {
      out().println(dashboard.address());
      err().println("Open that address in a browser. Ctrl-C stops.");
      new CountDownLatch(1).await();
    }
    return 0;
  }
}
