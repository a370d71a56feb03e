package io.paylake.cli;

import io.paylake.cli.batch.ReportFormat;
import io.paylake.cli.stream.Troubles;
import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.config.Config;
import io.paylake.common.config.SourceConfig;
import io.paylake.join.live.LiveCorrections;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.Report;
import io.paylake.reconcile.load.History;
import io.paylake.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "load",
    description = {
      "Load history from files, in any row order.",
      "The result is exact, and loading a file twice doubles nothing."
    })
final class LoadCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ConfigOption configOption;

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

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  ReportFormat format = ReportFormat.TEXT;

  @Override
  public Integer call() {
    Config config = configOption.load();
    Set<Input> named = EnumSet.noneOf(Input.class);
    for (Input input : Input.values()) {
      List<String> paths = input == Input.ORDERS ? orders : payments;
      if (!paths.isEmpty()) {
        named.add(input);
        var absolute = paths.stream().map(path -> "" + Path.of(path).toAbsolutePath().normalize());
        config = config.withSource(input, new SourceConfig.Files(absolute.toList()));
      }
    }
    long startedAt = System.currentTimeMillis();
    var history =
        History.of(config, named.isEmpty() ? EnumSet.allOf(Input.class) : named, newMapping);
    LiveCorrections.catchUp(config);
    Report report = new Reconciler(config).load(history);
    format.print(report, spec.commandLine().getOut());
    LiveCorrections.publish(config, spec.commandLine().getErr());
    warn(config, report.read(), startedAt);
    return 0;
  }

  private void warn(Config config, Map<Input, Counts> read, long startedAt) {
    try (Warehouse warehouse = Warehouse.open(config)) {
      read.forEach(
          (input, rows) -> {
            // Every loaded row is queued as late, which is no trouble here.
            var counts =
                new Counts(rows.read(), rows.late(), 0, 0, rows.filtered(), rows.rejected(), 0);
            new Troubles(config, warehouse, input, startedAt, false)
                .explain(counts)
                .forEach(trouble -> spec.commandLine().getErr().println("warning: " + trouble));
          });
    }
  }
}
