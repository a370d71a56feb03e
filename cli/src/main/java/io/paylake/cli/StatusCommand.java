package io.paylake.cli;

import io.paylake.diagnostics.status.Diagnosis;
import io.paylake.diagnostics.status.Status;
import io.paylake.diagnostics.status.StatusJson;
import io.paylake.diagnostics.status.StatusText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows what the stream is doing and what holds it up. Exits 1 when unhealthy.")
final class StatusCommand extends ConfiguredCommand {
  @Mixin private ClusterOption cluster;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private ReportFormat format = ReportFormat.TEXT;

  @Override
  public Integer call() {
    Status status = Status.read(loadConfig(), cluster.address(), System.currentTimeMillis());
    Diagnosis diagnosis = Diagnosis.of(status);
    if (format == ReportFormat.JSON) {
      out().println(StatusJson.of(status, diagnosis));
    } else {
      new StatusText(status, out()).print(diagnosis);
    }
    return diagnosis.healthy() ? 0 : 1;
  }
}
