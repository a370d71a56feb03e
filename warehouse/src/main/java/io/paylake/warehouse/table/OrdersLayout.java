package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.AMOUNT;
import static io.paylake.warehouse.table.Columns.DATE;
import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.SUM;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Verdict;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
        .optional("version_cancelled", FLAG, "True if this version matches cancelled-when.")
        .required("order_date", DATE, "The day of order_time in the configured time zone.")
        .required("paid_in_time", FLAG, "Whether the order was paid within the window.")
        .optional("outcome", TEXT, "paid, cancelled, partly-paid, payment-failed or not-attempted.")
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
    out.flag(order.cancelled());
    out.date(order.time(), zone);
    out.flag(row.paidInTime());
    Outcome outcome = row.outcome();
    out.text(outcome == null ? null : outcome.label());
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
            VersionColumns.read(false, in),
            in.flag());
    in.skip();
    boolean paid = in.flag();
    String label = in.optionalText();
    String paymentId = in.optionalText();
    long payTime = in.time();
    BigDecimal paidAmount = in.sum();
    Outcome outcome = label != null ? Outcome.ofLabel(label) : impliedOutcome(paid, paidAmount);
    return new Verdict(
        order, outcome, paymentId, payTime, paidAmount, in.flag(), in.optionalText());
  }

  /** Returns what a row from before outcomes were kept can tell of its own. */
  private static @Nullable Outcome impliedOutcome(boolean paid, BigDecimal paidAmount) {
    return paid ? Outcome.PAID : paidAmount.signum() != 0 ? Outcome.PARTLY_PAID : null;
  }
}
