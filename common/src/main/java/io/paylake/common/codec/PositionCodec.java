package io.paylake.common.codec;

import io.paylake.common.SourcePosition;

/** Where a record was read. */
public final class PositionCodec implements Codec<SourcePosition> {
  public static final PositionCodec INSTANCE = new PositionCodec();

  @Override
  public void write(SourcePosition position, ByteWriter out) {
    out.writeText(position.partition());
    out.writeSigned(position.offset());
    out.writeOptional(position.sourceTime());
  }

  @Override
  public SourcePosition read(ByteReader in) {
    return new SourcePosition(in.readText(), in.readSigned(), in.readOptional());
  }
}
