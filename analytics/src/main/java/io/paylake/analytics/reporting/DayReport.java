package io.paylake.analytics.reporting;

import static io.paylake.common.text.TextTable.count;
import static io.paylake.common.text.TextTable.percent;

import io.paylake.analytics.query.Database;
import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.config.Durations;
import io.paylake.common.text.TextTable;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One day's headline figures, for a terminal. */
public final class DayReport {
  private static final int MOST_GROUPS = 50;
  private static final int BAR_WIDTH = 30;

  private final Database database;
  private final ZoneId zone;
  private final PrintWriter out;

  public DayReport(Database database, PrintWriter out) {
    this.database = database;
    this.zone = database.settings().timeZone();
    this.out = out;
  }

  /** Prints a day, by default that of the newest stored order. */
  public void print(@Nullable LocalDate wanted, @Nullable String dimension) {
    TimeSpan stored =
        TimeAxis.stored(database)
            .orElseThrow(
                () ->
                    new PaylakeException(
                        "No order is stored yet. An order is stored once its window has closed."));
    LocalDate last = local(stored.to() - 1).toLocalDate();
    LocalDate day = Objects.requireNonNullElse(wanted, last);
    TimeSpan span = TimeSpan.of(day, zone);
    OrderFigures sales =
        OrderFigures.read(
            database, new TimeAxis(span.from(), span.to(), Times.HOUR), dimension, MOST_GROUPS);
    if (sales.totals().orders() == 0) {
      out.printf(
          "No orders on %s. Those stored run from %s to %s.%n",
          day, local(stored.from()).toLocalDate(), last);
      return;
    }
    out.printf("%s (%s)%n%n", day, zone);
    printHeadline(sales.totals());
    printHours(sales);
    if (!sales.estimated().isEmpty()) {
      out.println(
          "\nIn estimated hours, some payments were seen only in a snapshot, and count from their creation, or the window changed without the source.");
    }
    if (sales.breakdown() != null) {
      printBreakdown(sales.breakdown());
    }
  }

  private void printHeadline(OrderTotals totals) {
    String window = Durations.format(database.settings().rules().windowMillis());
    line("Orders", count(totals.orders()));
    line(
        "Paid within " + window,
        count(totals.paidOrders()) + " (" + percent(totals.paidOrders(), totals.orders()) + ")");
    line("Unpaid", count(totals.orders() - totals.paidOrders()));
    if (database.number("SELECT count(user_id) FROM orders") > 0) {
      line(
          "Paying users",
          count(database.number("SELECT count(DISTINCT user_id) FROM orders WHERE paid_in_time")));
    }
    totals
        .money()
        .forEach(
            (currency, sums) ->
                line(
                    "Amount " + currency,
                    money(sums.amount()) + " ordered, " + money(sums.paidAmount()) + " paid"));
  }

  private void printHours(OrderFigures sales) {
    var table = new TextTable("hour", "orders", "pay rate", "state", "█ paid  ░ unpaid");
    long busiest =
        Collections.max(sales.steps().values().stream().map(OrderTotals::orders).toList());
    sales
        .steps()
        .forEach(
            (start, totals) ->
                table.row(
                    local(start).toLocalTime(),
                    totals.orders(),
                    percent(totals.paidOrders(), totals.orders()),
                    state(sales, start),
                    bar(totals, busiest)));
    out.println();
    table.print(out);
  }

  /** A local hour may lie across two of UTC's, which are the ones that have a state. */
  private static String state(OrderFigures sales, long start) {
    return Stream.of(start, start + Times.HOUR - 1)
        .map(Times::hourOf)
        .flatMap(
            hour ->
                Stream.of(
                    sales.hours().get(hour), sales.estimated().contains(hour) ? "estimated" : null))
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private static String bar(OrderTotals totals, long busiest) {
    int paid = (int) Math.round((double) BAR_WIDTH * totals.paidOrders() / busiest);
    int all = (int) Math.round((double) BAR_WIDTH * totals.orders() / busiest);
    return "█".repeat(paid) + "░".repeat(all - paid);
  }

  private void printBreakdown(OrderFigures.Breakdown breakdown) {
    var table =
        new TextTable(breakdown.dimension(), "orders", "pay rate", "currency", "amount", "paid");
    for (OrderFigures.Group group : breakdown.groups()) {
      OrderTotals totals = group.totals();
      boolean first = true;
      for (var currency : totals.money().entrySet()) {
        table.row(
            first ? Objects.requireNonNullElse(group.value(), "(none)") : "",
            first ? count(totals.orders()) : "",
            first ? percent(totals.paidOrders(), totals.orders()) : "",
            currency.getKey(),
            money(currency.getValue().amount()),
            money(currency.getValue().paidAmount()));
        first = false;
      }
    }
    out.println();
    table.print(out);
    if (breakdown.others() > 0) {
      out.println("and " + count(breakdown.others()) + " more, which \"paylake query\" can list");
    }
  }

  private void line(String label, String value) {
    out.printf("%-18s %s%n", label.replaceAll("\\p{Cc}", " "), value);
  }

  private static String money(BigDecimal amount) {
    return new DecimalFormat("#,##0.00##", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(amount);
  }

  private ZonedDateTime local(long time) {
    return Instant.ofEpochMilli(time).atZone(zone);
  }
}
