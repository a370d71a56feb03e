package io.paylake.join.interval;

import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.PositionCodec;
import io.paylake.ingest.delivery.PackedFact;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the join's stored form: for each record its length, its packed fact and, for a
 * straggler, its {@link Arrival}. Checkpoints hold these bytes.
 */
final class Entries extends PackedFact {
  private int entry;
  private int next;
  private @Nullable Arrival arrival;

  Entries(byte[] bytes, int end) {
    super(bytes, end);
  }

  static void append(PackedFact fact, @Nullable Arrival arrival, ByteWriter out) {
    out.writeUnsigned(fact.length() * 2L + (arrival == null ? 0 : 1));
    fact.copyTo(out);
    if (arrival != null) {
      out.writeOptional(arrival.watermark());
      PositionCodec.INSTANCE.write(arrival.position(), out);
    }
  }

  boolean next() {
    in.seek(next);
    if (!in.hasMore()) {
      return false;
    }
    entry = next;
    int header = in.readSize();
    enter(header / 2);
    seekPastFact();
    arrival =
        header % 2 == 0 ? null : new Arrival(in.readOptional(), PositionCodec.INSTANCE.read(in));
    next = in.position();
    return true;
  }

  /** Returns where this entry starts, for {@link #moveTo}. */
  int offset() {
    return entry;
  }

  void moveTo(int offset) {
    next = offset;
    next();
  }

  @Nullable Arrival arrival() {
    return arrival;
  }
}
