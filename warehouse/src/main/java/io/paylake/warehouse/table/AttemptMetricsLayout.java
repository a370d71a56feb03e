package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.DATE;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.SUM;
import static io.paylake.warehouse.table.Columns.TEXT;

import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import java.time.ZoneId;
import java.util.List;

/** The {@code attempt_metrics} table. */
record AttemptMetricsLayout(List<String> dimensions, ZoneId zone)
    implements Layout<AttemptMetrics> {
  @Override
  public Columns columns() {
    return new Columns()
        .time("minute", "The start of the minute in which the attempts were made.")
        .optional("currency", TEXT, "The currency of the attempts.")
        .dimensions(dimensions)
        .required("pay_date", DATE, "The day of the minute in the configured time zone.")
        .required("succeeded", LONG, "Rows of payments.")
        .required("failed", LONG, "Rows of failed_payments.")
        .required("succeeded_amount", SUM, "The sum of the payments' amounts.")
        .required("failed_amount", SUM, "The sum of the failed attempts' amounts.");
  }

  @Override
  public long time(AttemptMetrics row) {
    return row.group().minute();
  }

  @Override
  public void write(AttemptMetrics row, RowOutput out) {
    out.time(row.group().minute());
    out.text(row.group().currency());
    out.dimensions(row.group().dimensions(), dimensions.size());
    out.date(row.group().minute(), zone);
    out.number(row.succeeded());
    out.number(row.failed());
    out.sum(row.succeededAmount());
    out.sum(row.failedAmount());
  }

  @Override
  public AttemptMetrics read(RowInput in) {
    var group = new Group(in.time(), in.optionalText(), in.dimensions(dimensions.size()));
    in.skip();
    return new AttemptMetrics(group, in.number(), in.number(), in.sum(), in.sum());
  }
}
