package io.paylake.cli;

import io.paylake.cli.dashboard.Dashboard;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "dashboard", description = "Serve a read-only page of the figures, until Ctrl-C.")
final class DashboardCommand implements Callable<Integer> {
  static final int DEFAULT_PORT = 8610;

  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port on loopback (default: ${DEFAULT-VALUE}). 0 takes any that is free.")
  private int port = DEFAULT_PORT;

  @Override
  public Integer call() throws InterruptedException {
    try (Dashboard dashboard = Dashboard.start(config.load(), port)) {
      spec.commandLine().getOut().println(dashboard.address());
      spec.commandLine().getErr().println("Open that address in a browser. Ctrl-C stops.");
      new CountDownLatch(1).await();
    }
    return 0;
  }
}
