package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;

/** A batch of messages of one kind, for one task of a later stage. */
@SuppressWarnings("ArrayRecordComponent") // Parcels are never compared.
record Parcel(Kind kind, int task, byte[] messages) {
  static final Codec<Parcel> CODEC = new ParcelCodec();

  /** What the messages are. */
  enum Kind {
    /** Wakes the first stage. */
    START,
    /** Pending late records and known conflicts, for a slice. */
    RECORDS,
    /** Hashes of identities, for a shard. */
    HASHES,
    /** Hashes whose records are wanted as predecessors, for the slice that holds them. */
    REQUESTS,
    /** Those records, for the slice that they precede. */
    PREDECESSORS,
    /** Ranges whose rows were written anew. */
    REWRITTEN,
    /** Files and figures, for the committer. */
    RESULTS
  }

  ByteReader reader() {
    return new ByteReader(messages);
  }

  private static final class ParcelCodec implements Codec<Parcel> {
    @Override
    public void write(Parcel parcel, ByteWriter out) {
      out.writeEnum(parcel.kind);
      out.writeUnsigned(parcel.task);
      out.writeBytes(parcel.messages);
    }

    @Override
    public Parcel read(ByteReader in) {
      return new Parcel(in.readEnum(Kind.values()), in.readSize(), in.readBytes());
    }
  }
}
