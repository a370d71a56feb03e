package io.paylake.analytics.reporting;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.ResultPrinter;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.PaylakeException;
import io.paylake.common.config.Config;
import io.paylake.warehouse.TableName;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One day's figures: how many orders were paid, and why the others were not. */
public final class DayReport {
  private final Config config;
  private final Database database;
  private final ResultPrinter printer;

  /** A printer of tables stands for the report's own text. */
  public DayReport(Config config, Database database, ResultPrinter printer) {
    this.config = config;
    this.database = database;
    this.printer = printer;
  }

  /** Prints a day, by default that of the newest stored order. */
  public void print(@Nullable LocalDate wanted, @Nullable String dimension) {
    TimeSpan stored =
        TimeSpan.ofMetrics(database.pinned(), TableName.ORDER_METRICS)
            .orElseThrow(
                () ->
                    new PaylakeException(
                        "No order is stored yet. An order is stored once its window has closed."));
    LocalDate last = dayOf(stored.to() - 1);
    LocalDate day = Objects.requireNonNullElse(wanted, last);
    Optional<DaySummary> summary =
        new DayReader(config, database, dimension).read(day, stored.to());
    String none =
        "No orders on %s. Those stored run from %s to %s."
            .formatted(day, dayOf(stored.from()), last);
    if (printer.format() != ResultPrinter.Style.TABLE) {
      printer.print(
          DayRows.COLUMNS, summary.map(DayRows::of).orElseGet(() -> DayRows.ofNote(day, none)));
    } else if (summary.isPresent()) {
      new DayText(summary.get(), printer.out()).print();
    } else {
      printer.out().println(none);
    }
  }

  private LocalDate dayOf(long time) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(time), database.settings().timeZone());
  }
}
