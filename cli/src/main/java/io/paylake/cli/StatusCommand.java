package io.paylake.cli;

import io.paylake.cli.status.Diagnosis;
import io.paylake.cli.status.Status;
import io.paylake.cli.status.StatusJson;
import io.paylake.cli.status.StatusText;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = "Shows what the stream is doing and what holds it up. Exits 1 when unhealthy.")
final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;
  @Mixin private ClusterOption cluster;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private Format format = Format.TEXT;

  enum Format {
    TEXT,
    JSON
  }

  @Override
  public Integer call() {
    Status status = Status.read(config.load(), cluster.address(), System.currentTimeMillis());
    Diagnosis diagnosis = Diagnosis.of(status);
    PrintWriter out = spec.commandLine().getOut();
    if (format == Format.JSON) {
      out.println(StatusJson.of(status, diagnosis));
    } else {
      new StatusText(status, out).print(diagnosis);
    }
    return diagnosis.healthy() ? 0 : 1;
  }
}
