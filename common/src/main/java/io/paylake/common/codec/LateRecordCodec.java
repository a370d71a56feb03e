package io.paylake.common.codec;

import io.paylake.common.LateRecord;

/** A row of {@code late_records}. */
public final class LateRecordCodec implements Codec<LateRecord> {
  public static final LateRecordCodec INSTANCE = new LateRecordCodec();

  @Override
  public void write(LateRecord late, ByteWriter out) {
    FactCodec.INSTANCE.write(late.fact(), out);
    out.writeEnum(late.origin());
    out.writeOptional(late.watermark());
    PositionCodec.INSTANCE.write(late.position(), out);
  }

  @Override
  public LateRecord read(ByteReader in) {
    return new LateRecord(
        FactCodec.INSTANCE.read(in),
        in.readEnum(LateRecord.Origin.values()),
        in.readOptional(),
        PositionCodec.INSTANCE.read(in));
  }
}
