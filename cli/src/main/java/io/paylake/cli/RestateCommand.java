package io.paylake.cli;

import io.paylake.common.config.Config;
import io.paylake.reconcile.repair.RestateRequest;
import io.paylake.runtime.Repairs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "restate",
    description = {
      "Make stored history agree with the configuration.",
      "New rules are applied to the stored facts. Under a new mapping the source is read again, with any files that --orders and --payments name."
    })
final class RestateCommand extends RepairCommand {
  @Mixin ClusterOption clusterOption;
  @Mixin NamedFiles namedFiles;

  @Option(names = "--dry-run", description = "Show each day before and after, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Read again only from this date or time, such as 2026-03-01.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "...up to, not including, this one.")
  @Nullable String to;

  @Option(
      names = "--accept",
      description = "Keep the stored records, and count them as stored under this mapping.")
  boolean accept;

  @Option(
      names = "--accept-loss",
      description = "Replace the stored records even if the source has fewer.")
  boolean acceptLoss;

  @Override
  void repair(Repairs repairs, Config config) throws Exception {
    var request =
        new RestateRequest(
            dryRun,
            from == null ? Long.MIN_VALUE : TimeText.parse("--from", from, config.timeZone()),
            to == null ? Long.MAX_VALUE : TimeText.parse("--to", to, config.timeZone()),
            accept,
            acceptLoss,
            namedFiles.in(config));
    if (!repairs.restate(clusterOption.address(), request)) {
      say(
          "Nothing to restate: the warehouse agrees with %s. To read some time again all the same, give --from."
              .formatted(config.file()));
    }
  }
}
