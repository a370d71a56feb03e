package io.paylake.common.codec;

import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Verdict;

/** A row of the orders table. */
public final class VerdictCodec implements Codec<Verdict> {
  public static final VerdictCodec INSTANCE = new VerdictCodec();

  private static final Outcome[] OUTCOMES = Outcome.values();
  private static final Codec<Outcome> OUTCOME =
      Codec.of((outcome, out) -> out.writeEnum(outcome), in -> in.readEnum(OUTCOMES));

  @Override
  public void write(Verdict verdict, ByteWriter out) {
    FactCodec.INSTANCE.write(verdict.order(), out);
    out.writeNullable(verdict.outcome(), OUTCOME);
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
        in.readNullable(OUTCOME),
        in.readOptionalText(),
        in.readOptional(),
        in.readSum(),
        in.readBoolean(),
        in.readOptionalText());
  }
}
