package io.paylake.cli;

import io.paylake.runtime.StreamStop;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "stop",
    description = {
      "Stop the stream with a final commit and a savepoint.",
      "It finds the job, embedded or on a cluster, through the warehouse. The next run resumes."
    })
final class StopCommand extends ConfiguredCommand {
  @Mixin ClusterOption clusterOption;

  @Override
  public Integer call() throws Exception {
    StreamStop.stop(loadConfig(), clusterOption.address(), out());
    return 0;
  }
}
