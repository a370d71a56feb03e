package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.AMOUNT;
import static io.paylake.warehouse.table.Columns.TEXT;

import io.paylake.common.Payment;
import java.util.List;

/** The {@code payments} table, or {@code failed_payments}, which has one column more. */
record PaymentsLayout(List<String> dimensions, boolean failed) implements Layout<PaymentRow> {
  @Override
  public Columns columns() {
    Columns columns =
        new Columns()
            .required("order_id", TEXT, "The id of the order that it pays, which may not exist.")
            .distinct()
            .optional("payment_id", TEXT, "The payment's id. One id may cover several orders.")
            .distinct()
            .optional("amount", AMOUNT, "The amount paid for this order.")
            .distinct()
            .optional("currency", TEXT, "The currency of the amount.")
            .dimensions(dimensions)
            .time("pay_time", "When the payment was made.")
            .distinct()
            .version(true)
            .optional("corrected_by", TEXT, "The batch run that inserted the row.");
    return failed
        ? columns.optional("failure", TEXT, "The code that says why it failed.")
        : columns;
  }

  @Override
  public long time(PaymentRow row) {
    return row.payment().time();
  }

  @Override
  public void write(PaymentRow row, RowOutput out) {
    Payment payment = row.payment();
    out.text(payment.orderId());
    out.text(payment.paymentId());
    out.number(payment.amount());
    out.text(payment.currency());
    out.dimensions(payment.dimensions(), dimensions.size());
    out.time(payment.time());
    VersionColumns.write(payment.version(), true, out);
    out.text(row.correctedBy());
    if (failed) {
      out.text(payment.failureCode());
    }
  }

  @Override
  public PaymentRow read(RowInput in) {
    var payment =
        new Payment(
            in.text(),
            in.optionalText(),
            in.number(),
            in.optionalText(),
            in.dimensions(dimensions.size()),
            in.time(),
            VersionColumns.read(true, in));
    String correctedBy = in.optionalText();
    return new PaymentRow(failed ? payment.asFailed(in.optionalText()) : payment, correctedBy);
  }
}
