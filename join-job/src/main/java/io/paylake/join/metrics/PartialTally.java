package io.paylake.join.metrics;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.ingest.flink.CodecType;

/** A written tally of some of one minute's orders, all from one shard of the users. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record PartialTally(long minute, int userShard, byte[] tally) {
  static final CodecType<PartialTally> TYPE = new CodecType<>(PartialTally.class, new Format());

  /** A partial tally on the wire and in a checkpoint. */
  public static final class Format implements Codec<PartialTally> {
    @Override
    public void write(PartialTally partial, ByteWriter out) {
      out.writeSigned(partial.minute);
      out.writeUnsigned(partial.userShard);
      out.writeBytes(partial.tally);
    }

    @Override
    public PartialTally read(ByteReader in) {
      return new PartialTally(in.readSigned(), in.readSize(), in.readBytes());
    }
  }
}
