package io.paylake.cli;

import io.paylake.common.Money;
import io.paylake.common.text.TextTable;
import io.paylake.reconcile.ReconcileReport;
import io.paylake.reconcile.job.OrderSums;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What a restate or a delete does to each day, for the terminal. */
final class RepairText {
  private RepairText() {}

  private record Day(LocalDate date, String currency) {}

  static void print(ReconcileReport report, ZoneId zone, PrintWriter out) {
    out.println();
    ReportText.printRead(report, out);
    Map<Day, OrderSums> before = byDay(report, false, zone);
    Map<Day, OrderSums> after = byDay(report, true, zone);
    Set<Day> days = new TreeSet<>(Comparator.comparing(Day::date).thenComparing(Day::currency));
    days.addAll(before.keySet());
    days.addAll(after.keySet());
    var table =
        new TextTable(
            "day",
            "currency",
            "orders before",
            "after",
            "pay rate before",
            "after",
            "amount before",
            "after",
            "paid before",
            "after");
    var none = new OrderSums(false, 0, null, 0, 0, Money.ZERO, Money.ZERO);
    for (Day day : days) {
      OrderSums was = before.getOrDefault(day, none);
      OrderSums is = after.getOrDefault(day, none);
      table.row(
          day.date(),
          day.currency(),
          was.orders(),
          is.orders(),
          TextTable.percent(was.paidOrders(), was.orders()),
          TextTable.percent(is.paidOrders(), is.orders()),
          plain(was.amount()),
          plain(is.amount()),
          plain(was.paidAmount()),
          plain(is.paidAmount()));
    }
    if (!days.isEmpty()) {
      out.println(table);
    }
    out.println(
        report.dryRun()
            ? "A dry run: nothing was changed."
            : "Done in %1$s. \"paylake reconcile --undo %1$s\" takes it back."
                .formatted(report.runId()));
    if (report.pending() > 0) {
      out.printf(
          "Records of unsealed hours that wait for the stream: %s.%n",
          TextTable.count(report.pending()));
    }
    out.flush();
  }

  private static BigDecimal plain(BigDecimal amount) {
    return amount.setScale(
        Math.max(2, amount.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
  }

  private static Map<Day, OrderSums> byDay(ReconcileReport report, boolean after, ZoneId zone) {
    return report.sums().stream()
        .filter(sums -> sums.after() == after)
        .collect(
            Collectors.toMap(
                sums ->
                    new Day(
                        LocalDate.ofInstant(Instant.ofEpochMilli(sums.time()), zone),
                        Objects.requireNonNullElse(sums.currency(), "")),
                sums -> sums,
                OrderSums::plus));
  }
}
