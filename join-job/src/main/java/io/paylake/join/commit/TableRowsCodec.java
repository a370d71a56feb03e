package io.paylake.join.commit;

import io.paylake.common.Payment;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.FactCodec;
import io.paylake.common.codec.LateRecordCodec;
import io.paylake.common.codec.MinuteMetricsCodec;
import io.paylake.common.codec.RejectCodec;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.ingest.flink.CodecType;

/** Rows on the wire, which they cross only when Flink is told not to chain operators. */
public final class TableRowsCodec implements Codec<TableRows> {
  public static final CodecType<TableRows> TYPE =
      new CodecType<>(TableRows.class, new TableRowsCodec());

  @Override
  public void write(TableRows rows, ByteWriter out) {
    out.writeAll(rows.orders(), VerdictCodec.INSTANCE::write);
    out.writeAll(rows.payments(), FactCodec.INSTANCE::write);
    out.writeAll(rows.metrics(), MinuteMetricsCodec.INSTANCE::write);
    out.writeAll(rows.attempts(), AttemptMetrics::write);
    out.writeAll(rows.late(), LateRecordCodec.INSTANCE::write);
    out.writeAll(rows.rejects(), RejectCodec.INSTANCE::write);
  }

  @Override
  public TableRows read(ByteReader in) {
    return new TableRows(
        in.readAll(VerdictCodec.INSTANCE::read),
        in.readAll(from -> (Payment) FactCodec.INSTANCE.read(from)),
        in.readAll(MinuteMetricsCodec.INSTANCE::read),
        in.readAll(AttemptMetrics::read),
        in.readAll(LateRecordCodec.INSTANCE::read),
        in.readAll(RejectCodec.INSTANCE::read));
  }
}
