package io.paylake.cli;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.SourceConfig;
import io.paylake.reconcile.FilesToLoad;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.runtime.InputWarnings;
import io.paylake.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = {
      "Load history from files, in any row order.",
      "The result is exact, and loading a file twice doubles nothing."
    })
final class LoadCommand extends ConfiguredCommand {

  @Option(
      names = "--orders",
      paramLabel = "PATH",
      description = "A file, folder or glob to load in place of the configured sources.")
  List<String> orders = new ArrayList<>();

  @Option(names = "--payments", paramLabel = "PATH", description = "Likewise, for payments.")
  List<String> payments = new ArrayList<>();

  @Option(
      names = "--new-mapping",
      description = "These files hold other records than earlier loads, under another mapping.")
  boolean newMapping;

  @Option(
      names = "--block",
      paramLabel = "N",
      description = "Whose mapping the named files have, where an input has several blocks.")
  int block;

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
    for (Input input : Input.values()) {
      List<String> paths =
          switch (input) {
            case ORDERS -> orders;
            case PAYMENTS -> payments;
          };
      if (!paths.isEmpty()) {
        BlockConfig chosen = blockOf(config, input);
        named.add(chosen.id());
        var absolute = paths.stream().map(path -> "" + Path.of(path).toAbsolutePath().normalize());
        config = config.withSource(chosen, new SourceConfig.Files(absolute.toList()));
      }
    }
    long startedAt = System.currentTimeMillis();
    var files =
        FilesToLoad.of(
            config,
            config.blocks().stream()
                .filter(each -> named.isEmpty() || named.contains(each.id()))
                .toList(),
            newMapping);
    var printer = format.printer(out(), err());
    ReconcileReport report =
        new Reconciler(BatchOptions.embedded(config), printer).load(files, acceptRepeats);
    warn(config, report.read(), startedAt);
    return 0;
  }

  private BlockConfig blockOf(Config config, Input input) {
    List<BlockConfig> blocks = config.blocks(input);
    if (blocks.size() > 1 && (block < 1 || block > blocks.size())) {
      throw new ConfigException(
          "%s has %d blocks. Say whose mapping these files have, with --block and a number from 1 to %2$d."
              .formatted(input.label(), blocks.size()));
    }
    return blocks.get(blocks.size() == 1 ? 0 : block - 1);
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
