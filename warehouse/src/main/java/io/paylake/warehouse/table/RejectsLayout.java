package io.paylake.warehouse.table;

import static io.paylake.warehouse.table.Columns.BYTES;
import static io.paylake.warehouse.table.Columns.TEXT;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import java.nio.ByteBuffer;

/**
 * The {@code rejects} table. The record's own columns are filled only if it was decoded. A
 * selection must include {@code stream}.
 */
record RejectsLayout(RecordColumns record) implements Layout<RejectRow> {
  @Override
  public Columns columns() {
    var head =
        new Columns()
            .required("stream", TEXT, "The input: orders or payments.")
            .required("reason", TEXT, "A short word for the fault, to group by.")
            .optional("field", TEXT, "The source field at fault.")
            .required("detail", TEXT, "The fault in a sentence.")
            .optional("raw", BYTES, "The message or row as it was read.")
            .distinct()
            .optional("context", BYTES, "What decoding raw also needs, such as a CSV header.");
    return record
        .addTo(head)
        .time("written_at", "When the row was first written.")
        .optional("written_by", TEXT, "The batch run that wrote the row. Null for the stream.")
        .optional("retried_by", TEXT, "The batch run that decoded the record after all.");
  }

  @Override
  public long time(RejectRow row) {
    return row.writtenAt();
  }

  @Override
  public long bulkBytes(RejectRow row) {
    return row.reject().bytes();
  }

  @Override
  public void write(RejectRow row, RowOutput out) {
    Reject reject = row.reject();
    out.text(reject.input().label());
    out.text(reject.reason());
    out.text(reject.field());
    out.text(reject.detail());
    out.bytes(reject.raw());
    out.bytes(reject.context());
    record.writeFact(reject.conflict(), out);
    RecordColumns.writePosition(reject.position(), out);
    out.time(row.writtenAt());
    out.text(row.writtenBy());
    out.text(row.retriedBy());
  }

  @Override
  public RejectRow read(RowInput in) {
    Input input = Input.ofLabel(in.text());
    String reason = in.text();
    String field = in.optionalText();
    String detail = in.text();
    ByteBuffer raw = in.bytes();
    ByteBuffer context = in.bytes();
    Fact fact = record.readFact(input, in);
    SourcePosition position = RecordColumns.readPosition(in);
    var reject =
        new Reject(
            input,
            reason,
            field,
            detail,
            raw,
            context,
            position.offset() == Long.MIN_VALUE ? null : position,
            fact.time() == Times.NONE ? null : fact);
    return new RejectRow(reject, in.time(), in.optionalText(), in.optionalText());
  }
}
