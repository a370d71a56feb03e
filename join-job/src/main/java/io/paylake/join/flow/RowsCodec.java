package io.paylake.join.flow;

import io.paylake.common.Payment;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.FactCodec;
import io.paylake.common.codec.LateRecordCodec;
import io.paylake.common.codec.RejectCodec;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.ingest.flink.CodecType;

/** Rows on the wire, which they cross only when Flink is told not to chain operators. */
public final class RowsCodec implements Codec<Rows> {
  public static final CodecType<Rows> TYPE = new CodecType<>(Rows.class, new RowsCodec());

  @Override
  public void write(Rows rows, ByteWriter out) {
    out.writeAll(rows.orders(), VerdictCodec.INSTANCE::write);
    out.writeAll(rows.payments(), FactCodec.INSTANCE::write);
    out.writeAll(rows.metrics(), RowsCodec::writeMetrics);
    out.writeAll(rows.late(), LateRecordCodec.INSTANCE::write);
    out.writeAll(rows.rejects(), RejectCodec.INSTANCE::write);
  }

  @Override
  public Rows read(ByteReader in) {
    return new Rows(
        in.readAll(VerdictCodec.INSTANCE::read),
        in.readAll(from -> (Payment) FactCodec.INSTANCE.read(from)),
        in.readAll(RowsCodec::readMetrics),
        in.readAll(LateRecordCodec.INSTANCE::read),
        in.readAll(RejectCodec.INSTANCE::read));
  }

  private static void writeMetrics(MinuteMetrics row, ByteWriter out) {
    out.writeSigned(row.group().minute());
    out.writeOptionalText(row.group().currency());
    out.writeDimensions(row.group().dimensions());
    out.writeUnsigned(row.orders());
    out.writeUnsigned(row.paidOrders());
    out.writeSum(row.amount());
    out.writeSum(row.paidAmount());
    out.writeUnsigned(row.payingUsers());
    out.writeAll(row.timeToPayHistogram(), (count, to) -> to.writeUnsigned(count));
  }

  private static MinuteMetrics readMetrics(ByteReader in) {
    return new MinuteMetrics(
        new MinuteMetrics.Group(in.readSigned(), in.readOptionalText(), in.readDimensions()),
        in.readUnsigned(),
        in.readUnsigned(),
        in.readSum(),
        in.readSum(),
        in.readUnsigned(),
        in.readAll(ByteReader::readUnsigned));
  }
}
