package io.paylake.cli;

import io.paylake.analytics.verify.Verification;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.runtime.Reconcilers;
import io.paylake.runtime.Repairs;
import io.paylake.warehouse.Settings;
import io.paylake.warehouse.Warehouse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "reconcile",
    description = {
      "Apply late records, remove repeats and keep the tables in shape.",
      "Run it nightly. It is safe beside the stream, and a rerun completes a failed run."
    })
final class ReconcileCommand extends ConfiguredCommand {
  @Mixin ClusterOption clusterOption;

  @Option(names = "--dry-run", description = "Report what would change, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Also judge again from this date or time, such as 2026-03-01.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "...up to, not including, this one.")
  @Nullable String to;

  @Option(names = "--accept", description = "Clear suspect hours (those within --from and --to).")
  boolean accept;

  @Option(names = "--retry-rejects", description = "Decode the rejects again, and apply them.")
  boolean retryRejects;

  @Option(
      names = "--accept-repeats",
      description = "Go on, from now on, when many orders use an id again.")
  boolean acceptRepeats;

  @Option(
      names = "--accept-loss",
      description = "Go on without lost files, or without a rollback that is refused.")
  boolean acceptLoss;

  @Option(names = "--undo", paramLabel = "RUN", description = "Take back this run and later ones.")
  @Nullable String undo;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  ReportFormat format = ReportFormat.TEXT;

  @Override
  public Integer call() throws Exception {
    Config config = loadConfig();
    var request =
        new ReconcileRequest(
            dryRun,
            from == null ? Long.MIN_VALUE : TimeText.parse("--from", from, config.timeZone()),
            to == null ? Long.MAX_VALUE : TimeText.parse("--to", to, config.timeZone()),
            accept,
            retryRejects,
            acceptRepeats);
    if (acceptLoss && dryRun) {
      throw new ConfigException(
          "--accept-loss has no dry run. \"paylake status\" names what is lost.");
    }
    if (undo == null) {
      if (acceptLoss) {
        new Reconciler(BatchOptions.embedded(config), format.printer(out(), err()))
            .acceptLoss(() -> Verification.countGaps(config));
      }
      Reconcilers.reconcile(config, clusterOption.address(), request, format.printer(out(), err()));
    } else if (request.equals(ReconcileRequest.NIGHTLY)
        && !acceptLoss
        && format == ReportFormat.TEXT) {
      new Repairs(config, format.printer(out(), err())).undo(undo);
      out()
          .printf(
              "Undid %s and every later run. The stream's late records that they applied are pending"
                  + " again.%n",
              undo);
      warnIfSettingsDiffer(config);
    } else {
      throw new ConfigException("--undo takes no other option than -c.");
    }
    return 0;
  }

  private void warnIfSettingsDiffer(Config config) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      List<String> conflicts = Settings.of(config).conflictsWith(warehouse.settings());
      if (!conflicts.isEmpty()) {
        out().printf("Now change %s back: %s.%n", config.file(), String.join("; ", conflicts));
      }
    }
  }
}
