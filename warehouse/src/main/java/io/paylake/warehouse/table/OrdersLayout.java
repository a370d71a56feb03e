package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.AMOUNT;
import static io.paylake.warehouse.table.Columns.DATE;
import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.SUM;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.Order;
import io.paylake.common.Verdict;
import java.time.ZoneId;
import java.util.List;

/** The {@code orders} table. */
record OrdersLayout(List<String> dimensions, ZoneId zone) implements Layout<Verdict> {
  @Override
  public Columns columns() {
    return new Columns()
        .required("order_id", TEXT, "The order's id.")
        .distinct()
        .optional("user_id", TEXT, "Who placed the order.")
        .distinct()
        .optional("amount", AMOUNT, "The order's amount.")
        .distinct()
        .optional("currency", TEXT, "The currency of the amounts.")
        .dimensions(dimensions)
        .time("order_time", "When the order was placed.")
        .distinct()
        .version(false)
        .required("order_date", DATE, "The day of order_time in the configured time zone.")
        .required("paid_in_time", FLAG, "Whether the order was paid within the window.")
        .optional("payment_id", TEXT, "The id of the payment that made it paid in time.")
        .distinct()
        .optional("pay_time", TIME, "The time of the payment that made it paid in time.")
        .distinct()
        .required("paid_amount", SUM, "The sum of the payments within the window.")
        .optional(
            "pay_time_estimated", FLAG, "True if the time of a payment that counts is estimated.")
        .optional("corrected_by", TEXT, "The batch run that last inserted or changed the row.");
  }

  @Override
  public long time(Verdict row) {
    return row.order().time();
  }

  @Override
  public void write(Verdict row, RowOutput out) {
    Order order = row.order();
    out.text(order.orderId());
    out.text(order.userId());
    out.number(order.amount());
    out.text(order.currency());
    out.dimensions(order.dimensions(), dimensions.size());
    out.time(order.time());
    VersionColumns.write(order.version(), false, out);
    out.date(order.time(), zone);
    out.flag(row.paidInTime());
    out.text(row.paymentId());
    out.time(row.payTime());
    out.sum(row.paidAmount());
    out.flag(row.estimated());
    out.text(row.correctedBy());
  }

  @Override
  public Verdict read(RowInput in) {
    var order =
        new Order(
            in.text(),
            in.optionalText(),
            in.number(),
            in.optionalText(),
            in.dimensions(dimensions.size()),
            in.time(),
            VersionColumns.read(false, in));
    in.skip();
    return new Verdict(
        order, in.flag(), in.optionalText(), in.time(), in.sum(), in.flag(), in.optionalText());
  }
}
