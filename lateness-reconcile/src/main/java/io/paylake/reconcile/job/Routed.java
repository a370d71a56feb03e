package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.TimeRanges.Range;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The records that were sent to a slice, kept packed and filed by hour. */
final class Routed {
  private static final Source[] SOURCES = Source.values();

  private final NavigableMap<Long, ByteWriter> byHour = new TreeMap<>();
  private final NavigableMap<Long, Long> counts = new TreeMap<>();

  Routed(Mail mail, Kind kind) {
    mail.read(kind, this::file);
    mail.discard(kind);
  }

  /** Writes a message that the receiver files under an hour. */
  static void write(long hour, Source source, Fact fact, ByteWriter out) {
    out.writeUnsigned(hour / Times.HOUR);
    out.writeEnum(source);
    FactCodec.INSTANCE.write(fact, out);
  }

  /** Returns the number of records under each hour that has any. */
  NavigableMap<Long, Long> counts() {
    return counts;
  }

  /** Gives the records filed under the hours that a range reaches into. */
  void forEach(Range hours, BiConsumer<Source, Fact> action) {
    for (ByteWriter packed : byHour.subMap(Times.hourOf(hours.start()), hours.end()).values()) {
      for (var in = new ByteReader(packed.buffer(), packed.size()); in.hasMore(); ) {
        action.accept(in.readEnum(SOURCES), FactCodec.INSTANCE.read(in));
      }
    }
  }

  private void file(ByteReader in) {
    long hour = in.readUnsigned() * Times.HOUR;
    int start = in.position();
    in.readEnum(SOURCES);
    FactCodec.INSTANCE.read(in);
    byHour
        .computeIfAbsent(hour, unused -> new ByteWriter())
        .append(in.buffer(), start, in.position() - start);
    counts.merge(hour, 1L, Long::sum);
  }
}
