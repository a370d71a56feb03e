package io.paylake.common.codec;

import io.paylake.common.answer.MinuteMetrics;

/** A row of {@code order_metrics}. */
public final class MinuteMetricsCodec implements Codec<MinuteMetrics> {
  public static final MinuteMetricsCodec INSTANCE = new MinuteMetricsCodec();

  @Override
  public void write(MinuteMetrics row, ByteWriter out) {
    row.group().write(out);
    out.writeUnsigned(row.orders());
    out.writeUnsigned(row.paidOrders());
    out.writeSum(row.amount());
    out.writeSum(row.paidAmount());
    out.writeUnsigned(row.payingUsers());
    out.writeUnsigned(row.estimatedOrders());
    out.writeAll(row.outcomes(), (count, to) -> to.writeUnsigned(count));
    out.writeAll(row.timeToPayHistogram(), (count, to) -> to.writeUnsigned(count));
  }

  @Override
  public MinuteMetrics read(ByteReader in) {
    return new MinuteMetrics(
        MinuteMetrics.Group.read(in),
        in.readUnsigned(),
        in.readUnsigned(),
        in.readSum(),
        in.readSum(),
        in.readUnsigned(),
        in.readUnsigned(),
        in.readAll(ByteReader::readUnsigned),
        in.readAll(ByteReader::readUnsigned));
  }
}
