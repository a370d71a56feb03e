package io.paylake.cli;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.reconcile.FilesToLoad;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.runtime.InputWarnings;
import io.paylake.warehouse.Warehouse;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = {
      "Load history from files, in any row order.",
      "The result is exact, and loading a file twice doubles nothing.",
      "--orders and --payments name files to load in place of the configured sources."
    })
final class LoadCommand extends ConfiguredCommand {

  @Mixin NamedFiles namedFiles;

  @Option(
      names = "--accept-repeats",
      description = "Go on, from now on, when many orders use an id again.")
  boolean acceptRepeats;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  ReportFormat format = ReportFormat.TEXT;

  @Override
  public Integer call() {
    Config config = loadConfig();
    Set<String> named = new HashSet<>();
    for (var files : namedFiles.in(config).entrySet()) {
      named.add(files.getKey().id());
      config = config.withSource(files.getKey(), files.getValue());
    }
    long startedAt = System.currentTimeMillis();
    var files =
        FilesToLoad.of(
            config,
            config.blocks().stream()
                .filter(each -> named.isEmpty() || named.contains(each.id()))
                .toList());
    var printer = format.printer(out(), err());
    ReconcileReport report =
        new Reconciler(BatchOptions.embedded(config), printer).load(files, acceptRepeats);
    warn(config, report.read(), startedAt);
    return 0;
  }

  private void warn(Config config, Map<Input, Counts> read, long startedAt) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      read.forEach(
          (input, rows) -> {
            // Every loaded row is queued as late, which is no trouble here.
            var counts =
                new Counts(
                    rows.read(),
                    rows.late(),
                    0,
                    0,
                    rows.filtered(),
                    rows.rejected(),
                    0,
                    rows.superseded(),
                    0,
                    rows.deletes());
            new InputWarnings(config, warehouse, input, startedAt, false)
                .explain(counts, 0)
                .forEach(trouble -> err().println("warning: " + trouble));
          });
    }
  }
}
