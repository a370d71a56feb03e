package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.DATE;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.SUM;
import static io.paylake.warehouse.table.Columns.TEXT;

import io.paylake.common.Outcome;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The {@code order_metrics} table. */
record MetricsLayout(List<String> dimensions, ZoneId zone) implements Layout<MinuteMetrics> {
  private static final List<Outcome> UNPAID =
      Stream.of(Outcome.values()).filter(outcome -> outcome != Outcome.PAID).toList();

  @Override
  public Columns columns() {
    var columns =
        new Columns()
            .time("minute", "The start of the minute in which the orders were placed.")
            .optional("currency", TEXT, "The currency of the orders.")
            .dimensions(dimensions)
            .required("order_date", DATE, "The day of the minute in the configured time zone.")
            .required("orders", LONG, "Orders placed.")
            .required("paid_orders", LONG, "Orders paid in time.")
            .required("unpaid_orders", LONG, "Orders not paid in time.");
    UNPAID.forEach(
        outcome ->
            columns.optional(
                outcome.countColumn(), LONG, "Orders with the outcome " + outcome.label() + "."));
    return columns
        .required("amount", SUM, "The sum of the orders' amounts.")
        .required("paid_amount", SUM, "The sum of the orders' paid_amount.")
        .required("paying_users", LONG, "Distinct users with an order paid in time. Not additive.")
        .optional(
            "estimated_orders",
            LONG,
            "Orders with pay_time_estimated, or cancelled at an unknown time.")
        .list(
            "time_to_pay_histogram",
            LONG,
            "Paid orders by time to pay, in %d equal parts of the window."
                .formatted(MinuteMetrics.BUCKETS));
  }

  @Override
  public long time(MinuteMetrics row) {
    return row.group().minute();
  }

  @Override
  public void write(MinuteMetrics row, RowOutput out) {
    out.time(row.group().minute());
    out.text(row.group().currency());
    out.dimensions(row.group().dimensions(), dimensions.size());
    out.date(row.group().minute(), zone);
    out.number(row.orders());
    out.number(row.paidOrders());
    out.number(row.unpaidOrders());
    for (int place = 1; place <= UNPAID.size(); place++) {
      out.number(row.outcomes().isEmpty() ? Long.MIN_VALUE : row.outcomes().get(place));
    }
    out.sum(row.amount());
    out.sum(row.paidAmount());
    out.number(row.payingUsers());
    out.number(row.estimatedOrders());
    out.repeated(row.timeToPayHistogram(), 1, out::number);
  }

  @Override
  public MinuteMetrics read(RowInput in) {
    var group = new Group(in.time(), in.optionalText(), in.dimensions(dimensions.size()));
    in.skip();
    long orders = in.number();
    long paidOrders = in.number();
    in.skip();
    List<Long> outcomes = new ArrayList<>(List.of(paidOrders));
    UNPAID.forEach(outcome -> outcomes.add(in.number()));
    return new MinuteMetrics(
        group,
        orders,
        paidOrders,
        in.sum(),
        in.sum(),
        in.number(),
        in.count(),
        outcomes.contains(Long.MIN_VALUE) ? List.of() : outcomes,
        in.list(1, in::number));
  }
}
