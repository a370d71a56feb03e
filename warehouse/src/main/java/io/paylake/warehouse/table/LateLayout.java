package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.TEXT;
import static io.paylake.warehouse.table.Columns.TIME;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.LateRecord.Origin;
import io.paylake.common.SourcePosition;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code late_records} table. A selection must include {@code stream} and {@code origin}. */
record LateLayout(RecordColumns record) implements Layout<LateRow> {
  private static final Map<String, Origin> ORIGINS =
      Stream.of(Origin.values()).collect(Collectors.toMap(Origin::label, origin -> origin));

  @Override
  public Columns columns() {
    var head =
        new Columns()
            .required("stream", TEXT, "The input: orders or payments.")
            .required(
                "origin", TEXT, "Why it waits: late, snapshot, update, load, retry or restate.");
    return record
        .addTo(head)
        .optional("watermark", TIME, "The join's watermark when the record arrived.")
        .time("written_at", "When the row was first written.")
        .optional("applied_by", TEXT, "The batch run that applied it. Null while it is pending.");
  }

  @Override
  public long time(LateRow row) {
    return row.writtenAt();
  }

  @Override
  public void write(LateRow row, RowOutput out) {
    LateRecord late = row.late();
    out.text(late.fact().input().label());
    out.text(late.origin().label());
    record.writeFact(late.fact(), out);
    RecordColumns.writePosition(late.position(), out);
    out.time(late.watermark());
    out.time(row.writtenAt());
    out.text(row.appliedBy());
  }

  @Override
  public LateRow read(RowInput in) {
    Input input = Input.ofLabel(in.text());
    Origin origin = originOf(in.text());
    Fact fact = record.readFact(input, in);
    SourcePosition position = RecordColumns.readPosition(in);
    return new LateRow(
        new LateRecord(fact, origin, in.time(), position), in.time(), in.optionalText());
  }

  static Origin originOf(String label) {
    return requireNonNull(ORIGINS.get(label));
  }
}
