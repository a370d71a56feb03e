package io.paylake.common.codec;

import io.paylake.common.Order;
import io.paylake.common.Verdict;

/** A row of the orders table. */
public final class VerdictCodec implements Codec<Verdict> {
  public static final VerdictCodec INSTANCE = new VerdictCodec();

  @Override
  public void write(Verdict verdict, ByteWriter out) {
    FactCodec.INSTANCE.write(verdict.order(), out);
    out.writeBoolean(verdict.paidInTime());
    out.writeOptionalText(verdict.paymentId());
    out.writeOptional(verdict.payTime());
    out.writeSum(verdict.paidAmount());
    out.writeBoolean(verdict.estimated());
    out.writeOptionalText(verdict.correctedBy());
  }

  @Override
  public Verdict read(ByteReader in) {
    return new Verdict(
        (Order) FactCodec.INSTANCE.read(in),
        in.readBoolean(),
        in.readOptionalText(),
        in.readOptional(),
        in.readSum(),
        in.readBoolean(),
        in.readOptionalText());
  }
}
