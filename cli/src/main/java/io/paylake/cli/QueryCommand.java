package io.paylake.cli;

import io.paylake.cli.console.TextTable;
import io.paylake.cli.query.Database;
import io.paylake.cli.query.ResultPrinter;
import io.paylake.cli.query.Rows;
import io.paylake.common.config.ConfigException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "query", description = "Runs SQL over the tables and views.")
final class QueryCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Parameters(
      paramLabel = "SQL",
      description = "A statement in DuckDB's dialect. \"SHOW TABLES\" lists what it can read.")
  private String sql = "";

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  private ResultPrinter.Format format = ResultPrinter.Format.TABLE;

  @Option(
      names = "--verbatim",
      description = "In CSV, put no apostrophe before text that a spreadsheet takes for a formula.")
  private boolean verbatim;

  @Override
  public Integer call() {
    if (sql.isBlank()) {
      throw new ConfigException("The SQL is empty. Try \"SELECT * FROM pay_rate_hourly\".");
    }
    try (Database database = Database.openFor(config.load(), sql)) {
      long pending = database.pendingRecords();
      try (Rows rows = database.stream(sql)) {
        new ResultPrinter(spec.commandLine().getOut(), format, verbatim).print(rows);
      }
      if (pending > 0) {
        spec.commandLine()
            .getErr()
            .printf(
                "Note: %s late %s not in these figures yet. \"paylake reconcile\" applies %s.%n",
                TextTable.count(pending),
                pending == 1 ? "record is" : "records are",
                pending == 1 ? "it" : "them");
      }
    }
    return 0;
  }
}
