package io.paylake.analytics.reporting;

import static io.paylake.common.text.TextTable.count;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.Suggestions;
import io.paylake.warehouse.Settings;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link DaySummary} from the tables. */
final class DayReader {
  private static final int MOST_GROUPS = 50;
  private static final int MOST_GROUPS_UNASKED = 8;

  /** A value that is common on the day may have been rare a week before. */
  private static final int MOST_GROUPS_COMPARED = 1_000;

  private final Database database;
  private final Settings settings;
  private final FailureCoverage coverage;
  private final @Nullable String by;

  DayReader(Config config, Database database, @Nullable String by) {
    this.database = database;
    this.settings = database.settings();
    this.coverage = FailureCoverage.of(config, database.otherMappings());
    this.by = by;
    List<String> known =
        Stream.concat(settings.orderDimensions().stream(), settings.paymentDimensions().stream())
            .distinct()
            .toList();
    if (by != null && !known.contains(by)) {
      throw new ConfigException(
          "\"%s\" is not a dimension of orders or payments, which have %s.%s"
              .formatted(
                  by,
                  known.isEmpty()
                      ? "none: add one to orders.dimensions or payments.dimensions"
                      : String.join(", ", known),
                  Suggestions.didYouMean(by, known)));
    }
  }

  /** Reads a day, unless it has no orders. No order is stored from {@code storedUntil} on. */
  Optional<DaySummary> read(LocalDate day, long storedUntil) {
    TimeSpan span = TimeSpan.of(day, settings.timeZone());
    DayFigures figures = figures(day, span, isOfPayments(by) ? MOST_GROUPS : MOST_GROUPS_UNASKED);
    if (figures.sales().totals().orders() == 0) {
      return Optional.empty();
    }
    Long payingUsers =
        database.number("SELECT count(user_id) FROM orders") == 0
            ? null
            : database.number("SELECT count(DISTINCT user_id) FROM orders WHERE paid_in_time");
    List<String> notes = notes(figures);
    FailureCodes failures =
        figures.attempts().hasRates()
            ? FailureCodes.read(database, span, coverage)
            : FailureCodes.NONE;
    DayFigures before = weekBefore(figures, storedUntil);
    if (before != null && coverage.hasGapIn(before.span())) {
      notes.add(gapNote(before.day().toString()));
    }
    return Optional.of(
        new DaySummary(
            settings.timeZone(),
            settings.rules().windowMillis(),
            figures,
            before,
            payingUsers,
            failures,
            by,
            notes));
  }

  /** A day that is not over is compared with as much of the earlier one. */
  private @Nullable DayFigures weekBefore(DayFigures figures, long storedUntil) {
    LocalDate day = figures.day().minusWeeks(1);
    TimeSpan span = TimeSpan.of(day, settings.timeZone());
    if (storedUntil < figures.span().to()) {
      var until = Instant.ofEpochMilli(storedUntil).atZone(settings.timeZone()).minusWeeks(1);
      span = new TimeSpan(span.from(), until.toInstant().toEpochMilli());
    }
    DayFigures before = figures(day, span, MOST_GROUPS_COMPARED);
    return before.sales().totals().orders() == 0 ? null : before;
  }

  private DayFigures figures(LocalDate day, TimeSpan span, int mostAttemptGroups) {
    boolean ofOrders = by != null && settings.orderDimensions().contains(by);
    OrderFigures sales = OrderFigures.read(database, span, ofOrders ? by : null, MOST_GROUPS);
    List<String> dimensions =
        isOfPayments(by)
            ? List.of(by)
            : coverage.configured() ? settings.paymentDimensions() : List.of();
    return new DayFigures(
        day,
        span,
        sales,
        OrderFigures.outcomesOfLastRead(database),
        AttemptFigures.read(database, span, coverage, dimensions, mostAttemptGroups));
  }

  private boolean isOfPayments(@Nullable String dimension) {
    return dimension != null && settings.paymentDimensions().contains(dimension);
  }

  private List<String> notes(DayFigures figures) {
    List<String> notes = new ArrayList<>();
    if (!figures.sales().estimated().isEmpty()) {
      notes.add(
          "In estimated hours, some payments were seen only in a snapshot, and count from their creation, or an order was cancelled at an unknown time, or the window changed without the source.");
    }
    if (figures.ordersThatAre(DayFigures.UNKNOWN) > 0) {
      notes.add(
          "Orders whose outcome is unknown went unpaid, and were stored by an earlier version of paylake.");
    }
    if (!coverage.configured()) {
      notes.add(
          "payments has no failed-when, so there is no success rate, and an order whose payment failed counts as not-attempted.");
    } else if (!coverage.blindBlocks().isEmpty()) {
      notes.add(
          "No failed-when is set in %s, whose failed attempts are missing: the success rates are too high."
              .formatted(String.join(", ", coverage.blindBlocks())));
    }
    if (coverage.configured() || isOfPayments(by)) {
      addAttemptNotes(figures, notes);
    }
    return notes;
  }

  private void addAttemptNotes(DayFigures figures, List<String> notes) {
    boolean gap = coverage.hasGapIn(figures.span());
    if (gap) {
      notes.add(gapNote("this day"));
    } else if (coverage.configured() && !figures.attempts().hasRates()) {
      notes.add("No failed attempt is counted for this day, so no success rate is shown.");
    }
    long uncounted =
        database.number("SELECT count(*) FROM payments WHERE " + coverage.sql("pay_time"))
            - figures.attempts().totals().succeeded();
    if (uncounted > 0) {
      notes.add(
          "The figures of attempts lack %s of the day's payments, whose minute is still open or was stored by an earlier version of paylake."
              .formatted(count(uncounted)));
    }
  }

  private static String gapNote(String day) {
    return "Hours of %s that were stored without the present failed-when are left out of the attempts, and their failed orders may count as not-attempted. \"paylake restate\" reads them again."
        .formatted(day);
  }
}
