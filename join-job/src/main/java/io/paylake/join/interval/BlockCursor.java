package io.paylake.join.interval;

import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.PositionCodec;
import io.paylake.ingest.element.PackedFact;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the join's stored form: for each record its length, its packed fact and, for a
 * payment that came far behind the watermark, its {@link LateArrival}. Checkpoints hold these
 * bytes.
 */
final class BlockCursor extends PackedFact {
  private int entry;
  private int next;
  private @Nullable LateArrival arrival;

  BlockCursor(byte[] bytes, int end) {
    super(bytes, end);
  }

  static void append(PackedFact fact, @Nullable LateArrival arrival, ByteWriter out) {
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
        header % 2 == 0
            ? null
            : new LateArrival(in.readOptional(), PositionCodec.INSTANCE.read(in));
    next = in.position();
    return true;
  }

  void forEach(Consumer<PackedFact> visitor) {
    while (next()) {
      visitor.accept(this);
    }
  }

  /** Returns where this entry starts, for {@link #moveTo}. */
  int offset() {
    return entry;
  }

  void rewind() {
    next = 0;
  }

  void moveTo(int offset) {
    next = offset;
    next();
  }

  @Nullable LateArrival arrival() {
    return arrival;
  }
}
