package io.paylake.cli;

import io.paylake.runtime.RemoteCluster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --cluster} option, as a picocli mixin. */
final class ClusterOption {
  @Option(
      names = "--cluster",
      paramLabel = "URL",
      description = "The REST address of a Flink cluster, such as http://jobmanager:8081.")
  private @Nullable String address;

  @Nullable String address() {
    return address == null ? null : RemoteCluster.address(address).toString();
  }
}
