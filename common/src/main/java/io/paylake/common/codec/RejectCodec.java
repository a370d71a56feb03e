package io.paylake.common.codec;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A row of {@code rejects}. */
public final class RejectCodec implements Codec<Reject> {
  public static final RejectCodec INSTANCE = new RejectCodec();

  @Override
  public void write(Reject reject, ByteWriter out) {
    out.writeEnum(reject.input());
    out.writeText(reject.reason());
    out.writeOptionalText(reject.field());
    out.writeText(reject.detail());
    writeBuffer(reject.raw(), out);
    writeBuffer(reject.context(), out);
    out.writeNullable(reject.position(), PositionCodec.INSTANCE);
    out.writeNullable(reject.conflict(), FactCodec.INSTANCE);
  }

  @Override
  public Reject read(ByteReader in) {
    return new Reject(
        in.readEnum(Input.values()),
        in.readText(),
        in.readOptionalText(),
        in.readText(),
        readBuffer(in),
        readBuffer(in),
        in.readNullable(PositionCodec.INSTANCE),
        in.readNullable(FactCodec.INSTANCE));
  }

  private static void writeBuffer(@Nullable ByteBuffer buffer, ByteWriter out) {
    byte[] bytes = null;
    if (buffer != null) {
      bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
    }
    out.writeOptionalBytes(bytes);
  }

  private static @Nullable ByteBuffer readBuffer(ByteReader in) {
    byte[] bytes = in.readOptionalBytes();
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
