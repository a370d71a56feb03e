package io.paylake.analytics.reporting;

import static io.paylake.common.text.TextTable.count;

import io.paylake.analytics.query.ResultRow;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A day's report as one table, for CSV and JSON. A row's {@code section} says what it is about, and
 * the columns that do not apply to it are null.
 */
final class DayRows {
  static final List<String> COLUMNS =
      List.of(
          "day",
          "section",
          "dimension",
          "value",
          "currency",
          "orders",
          "paid_orders",
          "pay_rate",
          "paying_users",
          "amount",
          "paid_amount",
          "succeeded",
          "failed",
          "success_rate",
          "succeeded_amount",
          "failed_amount",
          "state");

  private final List<ResultRow> rows = new ArrayList<>();

  private DayRows() {}

  static List<ResultRow> ofNote(LocalDate day, String note) {
    var table = new DayRows();
    table.add(day, "note").set("value", note);
    return table.rows;
  }

  static List<ResultRow> of(DaySummary summary) {
    var table = new DayRows();
    DayFigures figures = summary.figures();
    LocalDate day = figures.day();
    table.add(day, "day").totals(figures).set("paying_users", summary.payingUsers());
    DayFigures before = summary.weekBefore();
    if (before != null) {
      var until = Instant.ofEpochMilli(before.span().to()).atZone(summary.zone());
      table.add(before.day(), "week-before").totals(before).set("value", until.toOffsetDateTime());
    }
    table.addAmounts(day, figures.sales().totals(), "amount", null, null);
    figures
        .outcomes()
        .forEach(
            (outcome, orders) ->
                table.add(day, "outcome").set("value", outcome).set("orders", orders));
    table.addHours(summary);
    if (figures.sales().breakdown() != null) {
      table.addOrdersBy(day, figures.sales().breakdown());
    }
    for (AttemptFigures.Breakdown breakdown : figures.attempts().breakdowns()) {
      table.addAttemptsBy(day, breakdown, figures.attempts().hasRates());
    }
    FailureCodes failures = summary.failures();
    failures
        .commonest()
        .forEach(
            each ->
                table.add(day, "failure").set("value", each.code()).set("failed", each.failed()));
    table.noteOthers(day, failures.others(), "failure");
    summary.notes().forEach(note -> table.add(day, "note").set("value", note));
    return table.rows;
  }

  private void addHours(DaySummary summary) {
    OrderFigures sales = summary.figures().sales();
    sales
        .steps()
        .forEach(
            (start, totals) ->
                add(summary.figures().day(), "hour")
                    .set(
                        "value",
                        Instant.ofEpochMilli(start).atZone(summary.zone()).toOffsetDateTime())
                    .orders(totals)
                    .set("state", sales.stateOfHourFrom(start)));
  }

  private void addOrdersBy(LocalDate day, OrderFigures.Breakdown breakdown) {
    for (OrderFigures.Group group : breakdown.groups()) {
      add(day, "orders-by").about(breakdown.dimension(), group.value()).orders(group.totals());
      addAmounts(day, group.totals(), "amount-by", breakdown.dimension(), group.value());
    }
    noteOthers(day, breakdown.others(), breakdown.dimension());
  }

  private void addAmounts(
      LocalDate day,
      OrderTotals totals,
      String section,
      @Nullable String dimension,
      @Nullable String value) {
    totals
        .money()
        .forEach(
            (currency, sums) ->
                add(day, section)
                    .about(dimension, value)
                    .currency(currency)
                    .set("amount", sums.amount())
                    .set("paid_amount", sums.paidAmount()));
  }

  private void addAttemptsBy(LocalDate day, AttemptFigures.Breakdown breakdown, boolean rates) {
    for (AttemptFigures.Group group : breakdown.groups()) {
      add(day, "attempts-by")
          .about(breakdown.dimension(), group.value())
          .attempts(group.totals(), rates);
      for (var currency : group.totals().money().entrySet()) {
        add(day, "attempt-amount-by")
            .about(breakdown.dimension(), group.value())
            .currency(currency.getKey())
            .set("succeeded_amount", currency.getValue().succeeded())
            .set("failed_amount", rates ? currency.getValue().failed() : null);
      }
    }
    noteOthers(day, breakdown.others(), breakdown.dimension());
  }

  private void noteOthers(LocalDate day, long others, String dimension) {
    if (others > 0) {
      add(day, "note").about(dimension, "Values that are not listed: " + count(others) + ".");
    }
  }

  private Row add(LocalDate day, String section) {
    List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(COLUMNS.size(), null));
    rows.add(new ResultRow(COLUMNS, values));
    return new Row(values).set("day", day).set("section", section);
  }

  private record Row(List<@Nullable Object> values) {
    Row set(String column, @Nullable Object value) {
      values.set(COLUMNS.indexOf(column), value);
      return this;
    }

    Row about(@Nullable String dimension, @Nullable String value) {
      return set("dimension", dimension).set("value", value);
    }

    Row currency(String code) {
      return set("currency", code.isEmpty() ? null : code);
    }

    /** A count of payments is left out with the rate, since it may lack an earlier version's. */
    Row totals(DayFigures figures) {
      orders(figures.sales().totals());
      return figures.attempts().hasRates() ? attempts(figures.attempts().totals(), true) : this;
    }

    Row orders(OrderTotals totals) {
      return set("orders", totals.orders())
          .set("paid_orders", totals.paidOrders())
          .set("pay_rate", (double) totals.paidOrders() / totals.orders());
    }

    Row attempts(AttemptTotals totals, boolean rates) {
      set("succeeded", totals.succeeded());
      return rates
          ? set("failed", totals.failed())
              .set("success_rate", (double) totals.succeeded() / totals.attempts())
          : this;
    }
  }
}
