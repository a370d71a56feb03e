package io.paylake.cli;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultPrinter;
import io.paylake.analytics.query.ResultRows;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.text.TextTable;
import io.paylake.warehouse.views.WarehouseSnapshot;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Runs SQL over the tables and views.")
final class QueryCommand extends ConfiguredCommand {

  @Parameters(
      paramLabel = "SQL",
      description = "A statement in DuckDB's dialect. \"SHOW TABLES\" lists what it can read.")
  private String sql = "";

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  private ResultPrinter.Style format = ResultPrinter.Style.TABLE;

  @Option(
      names = "--verbatim",
      description = "In CSV, put no apostrophe before text that a spreadsheet takes for a formula.")
  private boolean verbatim;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "Read the tables as they were then: 2026-03-02, or 2026-03-02T14:30.")
  private @Nullable String asOf;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Leave earlier event time out of the fact tables.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Leave out this time and later.")
  private @Nullable String to;

  @Override
  public Integer call() {
    if (sql.isBlank()) {
      throw new ConfigException("The SQL is empty. Try \"SELECT * FROM pay_rate_hourly\".");
    }
    Config loaded = loadConfig();
    var span =
        new TimeSpan(
            time("--from", from, loaded, TimeSpan.ALL.from()),
            time("--to", to, loaded, TimeSpan.ALL.to()));
    if (span.from() >= span.to()) {
      throw new ConfigException("--from is %s, which is not before --to, %s.".formatted(from, to));
    }
    try (Database database =
        Database.openFor(loaded, sql, time("--as-of", asOf, loaded, WarehouseSnapshot.LATEST))) {
      database.limitTo(span);
      long pending = database.pendingRecords();
      try (ResultRows rows = database.stream(sql)) {
        new ResultPrinter(out(), format, verbatim).print(rows);
      }
      notePending(pending, err());
    }
    return 0;
  }

  static void notePending(long pending, PrintWriter err) {
    if (pending > 0) {
      err.printf(
          "Note: %s late %s not in these figures yet, or only in part. \"paylake reconcile\" applies %s once the hour is sealed; \"paylake run --drain\" seals it.%n",
          TextTable.count(pending),
          pending == 1 ? "record is" : "records are",
          pending == 1 ? "it" : "them");
    }
  }

  private static long time(String option, @Nullable String text, Config config, long absent) {
    return text == null ? absent : TimeText.parse(option, text, config.timeZone());
  }
}
