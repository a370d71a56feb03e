package io.paylake.ingest.element;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;

/**
 * A view of one packed fact among others, which tells its input, time and id hash without being
 * unpacked.
 */
public abstract class PackedFact {
  protected final ByteReader in;
  private int start;
  private int length;
  private long head;
  private int idStart;

  protected PackedFact(byte[] bytes, int end) {
    this.in = new ByteReader(bytes, end);
  }

  /** Turns to the fact of this length that {@link #in} stands before. */
  protected final void enter(int factLength) {
    start = in.position();
    length = factLength;
    head = in.readUnsigned();
    idStart = in.position();
  }

  protected final void seekPastFact() {
    in.seek(start + length);
  }

  public final Input input() {
    return FactCodec.inputOf(head);
  }

  public final boolean failed() {
    return FactCodec.isFailed(head);
  }

  public final long time() {
    return FactCodec.timeOf(head);
  }

  /** Returns a hash of the order id that is independent of the shard. */
  public final int idHash() {
    in.seek(idStart);
    return (int) Shards.hashOrderId(in);
  }

  public final Fact fact() {
    in.seek(start);
    return FactCodec.INSTANCE.read(in);
  }

  public final int length() {
    return length;
  }

  public final void copyTo(ByteWriter out) {
    out.append(in.buffer(), start, length);
  }
}
