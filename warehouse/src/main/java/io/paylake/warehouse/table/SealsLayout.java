package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.FLAG;
import static io.paylake.warehouse.table.Columns.LONG;
import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.Missing;
import io.paylake.common.Times;
import java.util.EnumSet;
import java.util.List;

/** The {@code seals} table. Its flag columns are in the order of {@link Flag}. */
record SealsLayout() implements Layout<Seal> {
  private static final String SEPARATOR = ", ";

  @Override
  public Columns columns() {
    return new Columns()
        .time("hour", "The start of the complete hour.")
        .distinct()
        .required("sealed_at", TIME, "When it was sealed.")
        .optional("checkpoint_id", LONG, "The stream's checkpoint. Null when a load sealed it.")
        .map("snapshot_ids", TEXT, LONG, "By table, a snapshot that holds the whole hour.")
        .required("drained", FLAG, "Sealed by a drain or a load, not by later events.")
        .required("quiet", FLAG, "Sealed on the wall clock, while the inputs were silent.")
        .required("suspect", FLAG, "A partition was silent, so the hour may lack records.")
        .required("gap", FLAG, "Kafka had deleted records before they were read.")
        .optional(
            "silent",
            TEXT,
            "The partitions that made it suspect, with commas between, or recovery.")
        .optional("missing_orders", LONG, "About how many of its orders those had not sent.")
        .optional("missing_payments", LONG, "The same for its payments.")
        .optional(
            "empty_until", TIME, "If the row stands for a long run of empty hours, their end.");
  }

  @Override
  public long time(Seal row) {
    return row.hour();
  }

  @Override
  public void write(Seal row, RowOutput out) {
    out.time(row.hour());
    out.time(row.sealedAt());
    out.number(row.checkpointId());
    out.repeated(
        row.snapshotIds().entrySet(),
        2,
        entry -> {
          out.text(entry.getKey());
          out.number(entry.getValue());
        });
    for (Flag flag : Flag.values()) {
      out.flag(row.flags().contains(flag));
    }
    out.text(row.silent().isEmpty() ? null : String.join(SEPARATOR, row.silent()));
    for (Input input : Input.values()) {
      out.number(row.silent().isEmpty() ? Long.MIN_VALUE : row.missing().get(input));
    }
    out.time(row.until() == row.hour() + Times.HOUR ? Times.NONE : row.until());
  }

  @Override
  public Seal read(RowInput in) {
    var flags = EnumSet.noneOf(Flag.class);
    var seal = new Seal(in.time(), in.time(), in.number(), in.map(in::text, in::number), flags);
    for (Flag flag : Flag.values()) {
      if (in.flag()) {
        flags.add(flag);
      }
    }
    String silent = in.optionalText();
    return new Seal(
        seal.hour(),
        seal.sealedAt(),
        seal.checkpointId(),
        seal.snapshotIds(),
        flags,
        silent == null ? List.of() : List.of(silent.split(SEPARATOR)),
        new Missing(in.count(), in.count()),
        Math.max(seal.until(), in.time()));
  }
}
