package io.paylake.analytics.reporting;

import static io.paylake.common.text.TextTable.count;
import static io.paylake.common.text.TextTable.percent;

import io.paylake.analytics.query.TimeSpan;
import io.paylake.common.config.Durations;
import io.paylake.common.text.TextTable;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A day's report, for a terminal. */
final class DayText {
  private static final int BAR_WIDTH = 30;

  private final DaySummary summary;
  private final DayFigures today;
  private final PrintWriter out;

  DayText(DaySummary summary, PrintWriter out) {
    this.summary = summary;
    this.today = summary.figures();
    this.out = out;
  }

  void print() {
    out.printf("%s (%s)%n%n", today.day(), summary.zone());
    printHeadline(today.sales().totals());
    printOutcomes();
    printHours(today.sales());
    if (today.sales().breakdown() != null) {
      printOrdersBy(today.sales().breakdown());
    }
    for (AttemptFigures.Breakdown breakdown : today.attempts().breakdowns()) {
      boolean asked = breakdown.dimension().equals(summary.by());
      if (!breakdown.groups().isEmpty() && (asked || today.attempts().hasRates())) {
        printAttemptsBy(breakdown, asked);
      }
    }
    if (!summary.failures().commonest().isEmpty()) {
      printFailures(summary.failures());
    }
    if (!summary.notes().isEmpty()) {
      out.println();
      summary.notes().forEach(out::println);
    }
  }

  private void printHeadline(OrderTotals totals) {
    line("Orders", count(totals.orders()));
    line(
        "Paid within " + Durations.format(summary.windowMillis()),
        share(totals.paidOrders(), totals.orders()));
    line("Unpaid", count(totals.orders() - totals.paidOrders()));
    if (summary.payingUsers() != null) {
      line("Paying users", count(summary.payingUsers()));
    }
    totals
        .money()
        .forEach(
            (currency, sums) ->
                line(
                    "Amount " + currency,
                    money(sums.amount()) + " ordered, " + money(sums.paidAmount()) + " paid"));
    if (today.attempts().hasRates()) {
      AttemptTotals attempts = today.attempts().totals();
      line("Attempts", count(attempts.attempts()));
      line("Succeeded", share(attempts.succeeded(), attempts.attempts()));
    }
    if (summary.weekBefore() != null) {
      line("A week before", describe(summary.weekBefore()));
    }
  }

  private String describe(DayFigures before) {
    boolean whole = before.span().equals(TimeSpan.of(before.day(), summary.zone()));
    OrderTotals sales = before.sales().totals();
    AttemptTotals attempts = before.attempts().totals();
    return "%s%s: %s orders, %s paid%s"
        .formatted(
            before.day(),
            whole ? "" : " until " + summary.clock(before.span().to()),
            count(sales.orders()),
            percent(sales.paidOrders(), sales.orders()),
            before.attempts().hasRates() ? ", " + rate(attempts) + " of attempts succeeded" : "");
  }

  private void printOutcomes() {
    var table =
        new TextTable(cells("week before", "outcome", "orders", "share").toArray(String[]::new));
    DayFigures before = summary.weekBefore();
    for (String outcome : today.outcomes().keySet()) {
      if (today.ordersThatAre(outcome) > 0
          || (before != null && before.ordersThatAre(outcome) > 0)) {
        Function<DayFigures, String> share =
            day -> percent(day.ordersThatAre(outcome), day.sales().totals().orders());
        table.row(
            cells(
                    before == null ? "" : share.apply(before),
                    outcome,
                    count(today.ordersThatAre(outcome)),
                    share.apply(today))
                .toArray());
      }
    }
    print(table, 0);
  }

  /** Returns a row's cells, and after them one for the week before if that has figures. */
  private List<String> cells(String weekBefore, String... cells) {
    List<String> row = new ArrayList<>(List.of(cells));
    if (summary.weekBefore() != null) {
      row.add(weekBefore);
    }
    return row;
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
                    summary.clock(start),
                    totals.orders(),
                    percent(totals.paidOrders(), totals.orders()),
                    sales.stateOfHourFrom(start),
                    bar(totals, busiest)));
    print(table, 0);
  }

  private static String bar(OrderTotals totals, long busiest) {
    int paid = (int) Math.round((double) BAR_WIDTH * totals.paidOrders() / busiest);
    int all = (int) Math.round((double) BAR_WIDTH * totals.orders() / busiest);
    return "█".repeat(paid) + "░".repeat(all - paid);
  }

  private void printOrdersBy(OrderFigures.Breakdown breakdown) {
    var table =
        new TextTable(breakdown.dimension(), "orders", "pay rate", "currency", "amount", "paid");
    for (OrderFigures.Group group : breakdown.groups()) {
      OrderTotals totals = group.totals();
      boolean first = true;
      for (var currency : totals.money().entrySet()) {
        table.row(
            first ? label(group.value()) : "",
            first ? count(totals.orders()) : "",
            first ? percent(totals.paidOrders(), totals.orders()) : "",
            currency.getKey(),
            money(currency.getValue().amount()),
            money(currency.getValue().paidAmount()));
        first = false;
      }
    }
    print(table, breakdown.others());
  }

  private void printAttemptsBy(AttemptFigures.Breakdown breakdown, boolean withMoney) {
    boolean rates = today.attempts().hasRates();
    String dimension = breakdown.dimension();
    List<String> counts =
        rates
            ? cells("week before", dimension, "attempts", "failed", "success rate")
            : List.of(dimension, "payments");
    List<String> amounts = withMoney ? List.of("currency", "paid") : List.of();
    var table = new TextTable(joined(counts, amounts));
    for (AttemptFigures.Group group : breakdown.groups()) {
      AttemptTotals totals = group.totals();
      String value = label(group.value());
      List<String> start =
          rates
              ? cells(
                  rateBefore(dimension, group.value()),
                  value,
                  count(totals.attempts()),
                  count(totals.failed()),
                  rate(totals))
              : List.of(value, count(totals.succeeded()));
      if (!withMoney) {
        table.row(start.toArray());
        continue;
      }
      for (var currency : totals.money().entrySet()) {
        table.row(
            (Object[])
                joined(start, List.of(currency.getKey(), money(currency.getValue().succeeded()))));
        start = Collections.nCopies(start.size(), "");
      }
    }
    print(table, breakdown.others());
  }

  private String rateBefore(String dimension, @Nullable String value) {
    DayFigures before = summary.weekBefore();
    return before == null || !before.attempts().hasRates()
        ? "-"
        : before.attempts().totalsOf(dimension, value).map(DayText::rate).orElse("-");
  }

  private void printFailures(FailureCodes failures) {
    var table = new TextTable("failure", "attempts", "share");
    failures
        .commonest()
        .forEach(
            each ->
                table.row(
                    label(each.code()), each.failed(), percent(each.failed(), failures.failed())));
    print(table, failures.others());
  }

  private void print(TextTable table, long others) {
    out.println();
    table.print(out);
    if (others > 0) {
      out.println("and " + count(others) + " more, which \"paylake query\" can list");
    }
  }

  private void line(String label, String value) {
    out.printf("%-18s %s%n", label.replaceAll("\\p{Cc}", " "), value);
  }

  private static String[] joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toArray(String[]::new);
  }

  private static String label(@Nullable String value) {
    return Objects.requireNonNullElse(value, "(none)");
  }

  private static String rate(AttemptTotals totals) {
    return percent(totals.succeeded(), totals.attempts());
  }

  private static String share(long part, long whole) {
    return count(part) + " (" + percent(part, whole) + ")";
  }

  private static String money(BigDecimal amount) {
    return new DecimalFormat("#,##0.00##", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(amount);
  }
}
