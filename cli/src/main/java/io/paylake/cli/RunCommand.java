package io.paylake.cli;

import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.diagnostics.setup.JoinKeyProbe;
import io.paylake.ingest.time.RunMode;
import io.paylake.join.start.RunOptions;
import io.paylake.reconcile.job.ReconcileRequest;
import io.paylake.runtime.ClusterRun;
import io.paylake.runtime.Reconcilers;
import io.paylake.runtime.RunSummary;
import io.paylake.runtime.StopSignal;
import io.paylake.runtime.StreamRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Run the streaming job.",
      "It resumes from its newest checkpoint. Ctrl-C stops it with a final commit."
    })
final class RunCommand extends ConfiguredCommand {
  @Mixin ClusterOption clusterOption;

  @Option(
      names = "--once",
      description = "Read what is there now, commit and stop. Open orders stay open.")
  boolean once;

  @Option(
      names = "--drain",
      description =
          "As --once, then seal the newest event's hour and reconcile: the result is exact.")
  boolean drain;

  @Option(names = "--no-reconcile", description = "With --drain, leave late records pending.")
  boolean noReconcile;

  @Option(
      names = "--recover",
      description = "If no checkpoint fits the warehouse, start from the warehouse alone.")
  boolean recover;

  @Option(
      names = "--accept-gap",
      description = "Go on if Kafka has deleted unread records, and flag the seals.")
  boolean acceptGap;

  @Option(
      names = "--from",
      paramLabel = "SAVEPOINT",
      description = "Restore this savepoint in place of the newest checkpoint.")
  @Nullable String from;

  @Override
  public Integer call() throws Exception {
    if (once && drain) {
      throw new ConfigException("Give --once or --drain, not both.");
    }
    if (noReconcile && !drain) {
      throw new ConfigException("--no-reconcile goes with --drain, the only run that reconciles.");
    }
    Config config = loadConfig();
    RunMode mode = drain ? RunMode.DRAIN : once ? RunMode.ONCE : RunMode.LIVE;
    var options = new RunOptions(mode, recover, acceptGap, savepoint(), true);
    String cluster = clusterOption.address();
    if (cluster != null && mode == RunMode.LIVE) {
      ClusterRun.detach(config, options, cluster, out(), err());
      return 0;
    }
    RunSummary summary;
    try (StopSignal stop = StopSignal.install(err());
        StreamRun run = StreamRun.start(config, options, cluster, err())) {
      summary = run.await(stop::requested);
    }
    summary.print(out(), err());
    if (drain && !noReconcile && summary.complete()) {
      out().println();
      Reconcilers.reconcile(
          config, cluster, ReconcileRequest.NIGHTLY, ReportFormat.TEXT.printer(out(), err()));
    }
    Optional<String> blockFault =
        mode == RunMode.LIVE ? Optional.empty() : JoinKeyProbe.amongSeveralBlocks(config);
    if (blockFault.isPresent()) {
      throw new PaylakeException(blockFault.get());
    }
    return 0;
  }

  private @Nullable String savepoint() {
    if (from == null || from.contains(":/")) {
      return from;
    }
    if (!Files.exists(Path.of(from))) {
      throw new ConfigException("--from is \"" + from + "\", which does not exist.");
    }
    return "file:" + Path.of(from).toAbsolutePath();
  }
}
