package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.Input;
import io.paylake.warehouse.table.Correction.Changes;

/** The {@code corrections} table. */
record CorrectionsLayout() implements Layout<Correction> {
  @Override
  public Columns columns() {
    var columns =
        new Columns()
            .required("run_id", TEXT, "The batch run.")
            .required("written_at", TIME, "When the run started.")
            .time("hour", "The start of the hour, in event time.")
            .distinct();
    for (Input input : Input.values()) {
      String name = input.label();
      columns
          .required(name + "_late", LONG, "Applied " + name + " that the stream had set aside.")
          .required(
              name + "_queued",
              LONG,
              "Applied " + name + " from a load, a retry, a restate or an update.")
          .required(name + "_inserted", LONG, "Rows added to " + name + ".")
          .required(name + "_evicted", LONG, "Rows removed from " + name + ".")
          .required(name + "_duplicates", LONG, "Applied or evicted " + name + " that were copies.")
          .required(name + "_conflicts", LONG, "Applied or evicted " + name + " sent to rejects.")
          .optional(
              name + "_superseded",
              LONG,
              "Applied or evicted " + name + " that gave way to another version.")
          .optional(
              name + "_removed",
              LONG,
              "Applied or evicted " + name + " that delete or restate took out.");
    }
    return columns
        .required("verdicts_changed", LONG, "Stored orders whose paid_in_time changed.")
        .required("orders_before", LONG, "The hour's orders before the run.")
        .required("paid_before", LONG, "Its orders paid in time before the run.")
        .required("orders_after", LONG, "The hour's orders after the run.")
        .required("paid_after", LONG, "Its orders paid in time after the run.")
        .required("cleared", FLAG, "Whether the run lifted the seal's suspect flag.")
        .optional("command", TEXT, "restate, delete or erase. Null for reconcile and load.")
        .optional("provisional", FLAG, "True if a restate judged the hour before it was ready.")
        .optional(
            "versions", TEXT, "reread, or estimated if the window changed without the source.");
  }

  @Override
  public long time(Correction row) {
    return row.hour();
  }

  @Override
  public void write(Correction row, RowOutput out) {
    out.text(row.runId());
    out.time(row.writtenAt());
    out.time(row.hour());
    writeChanges(row.orders(), out);
    writeChanges(row.payments(), out);
    out.number(row.verdictsChanged());
    out.number(row.ordersBefore());
    out.number(row.paidBefore());
    out.number(row.ordersAfter());
    out.number(row.paidAfter());
    out.flag(row.cleared());
    out.text(row.repair().command());
    out.flag(row.repair().provisional());
    out.text(row.repair().versions());
  }

  @Override
  public Correction read(RowInput in) {
    return new Correction(
        in.text(),
        in.time(),
        in.time(),
        readChanges(in),
        readChanges(in),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.flag(),
        new Correction.Repaired(in.optionalText(), in.flag(), in.optionalText()));
  }

  private static void writeChanges(Changes changes, RowOutput out) {
    out.number(changes.late());
    out.number(changes.queued());
    out.number(changes.inserted());
    out.number(changes.evicted());
    out.number(changes.duplicates());
    out.number(changes.conflicts());
    out.number(changes.superseded());
    out.number(changes.removed());
  }

  private static Changes readChanges(RowInput in) {
    return new Changes(
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.count(),
        in.count());
  }
}
