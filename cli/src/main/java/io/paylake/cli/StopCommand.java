package io.paylake.cli;

import io.paylake.cli.stream.StreamStop;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "stop",
    description = {
      "Stop the stream with a final commit and a savepoint.",
      "It finds the job, embedded or on a cluster, through the warehouse. The next run resumes."
    })
final class StopCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ConfigOption configOption;
  @Mixin ClusterOption clusterOption;

  @Override
  public Integer call() throws Exception {
    StreamStop.stop(configOption.load(), clusterOption.address(), spec.commandLine().getOut());
    return 0;
  }
}
