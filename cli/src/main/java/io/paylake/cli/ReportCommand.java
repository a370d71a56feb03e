package io.paylake.cli;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultPrinter;
import io.paylake.analytics.reporting.DayReport;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Print a day's figures, and why its orders went unpaid.")
final class ReportCommand extends ConfiguredCommand {

  @Option(
      names = "--day",
      paramLabel = "DAY",
      description = "As in 2026-03-02 (default: the day of the newest stored order).")
  private @Nullable String day;

  @Option(
      names = "--by",
      paramLabel = "DIMENSION",
      description = "Break the day down by a dimension of orders or of payments.")
  private @Nullable String dimension;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  private ResultPrinter.Style format = ResultPrinter.Style.TABLE;

  @Override
  public Integer call() {
    LocalDate date = day == null ? null : parse(day);
    Config config = loadConfig();
    try (Database database = Database.open(config)) {
      new DayReport(config, database, new ResultPrinter(out(), format, false))
          .print(date, dimension);
      QueryCommand.notePending(database.pendingRecords(), err());
    }
    return 0;
  }

  private static LocalDate parse(String day) {
    try {
      return LocalDate.parse(day.replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE);
    } catch (DateTimeParseException e) {
      throw new ConfigException("--day is \"" + day + "\", but must be a day such as 2026-03-02.");
    }
  }
}
