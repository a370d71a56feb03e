package io.paylake.cli;

import io.paylake.cli.figures.DayReport;
import io.paylake.cli.query.Database;
import io.paylake.common.config.ConfigException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Print a day's headline figures, with a small chart.")
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(
      names = "--day",
      paramLabel = "DAY",
      description = "As in 2026-03-02 (default: the day of the newest stored order).")
  private @Nullable String day;

  @Option(names = "--by", paramLabel = "DIMENSION", description = "Break the day down by this.")
  private @Nullable String dimension;

  @Override
  public Integer call() {
    LocalDate date = day == null ? null : parse(day);
    try (Database database = Database.open(config.load())) {
      new DayReport(database, spec.commandLine().getOut()).print(date, dimension);
      QueryCommand.notePending(database.pendingRecords(), spec.commandLine().getErr());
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
