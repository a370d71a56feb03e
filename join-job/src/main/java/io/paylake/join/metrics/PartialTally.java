package io.paylake.join.metrics;

import io.paylake.common.answer.Tally;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.StateCodec;
import io.paylake.ingest.flink.CodecType;

/** A written tally of some of one minute's orders, all from one hash bucket of the users. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record PartialTally(long minute, int userBucket, byte[] tally) {
  static final CodecType<PartialTally> TYPE = new CodecType<>(PartialTally.class, new StoredForm());

  /** A partial tally on the wire and in a checkpoint. */
  public static final class StoredForm implements StateCodec<PartialTally> {
    @Override
    public String id() {
      return "io.paylake.join.metrics.PartialTally$Format";
    }

    @Override
    public int version() {
      return Tally.VERSION;
    }

    @Override
    public void write(PartialTally partial, ByteWriter out) {
      out.writeSigned(partial.minute);
      out.writeUnsigned(partial.userBucket);
      out.writeBytes(partial.tally);
    }

    @Override
    public PartialTally read(ByteReader in, int version) {
      return new PartialTally(
          in.readSigned(),
          in.readSize(),
          version < Tally.VERSION ? Tally.upgrade(in.readBytes(), version) : in.readBytes());
    }
  }
}
