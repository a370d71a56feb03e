package io.paylake.feed;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import io.paylake.ingest.element.PackedFact;
import io.paylake.ingest.element.Shards;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Recent records by the hash of their order id. They lie packed in a log of large segments, each
 * with the address of the one before it under its key, so millions cost the garbage collector
 * nothing.
 */
final class RecentRecords {
  /** Each arrival is judged with all before it, so an id is followed only up to this many. */
  static final int MOST_FOR_ONE_KEY = 100;

  private static final int OFFSET_BITS = 17;
  private static final int SEGMENT_BYTES = 1 << OFFSET_BITS;

  private final Int2LongOpenHashMap[] newestByShard = new Int2LongOpenHashMap[Shards.COUNT];
  private final List<Segment> segments = new ArrayList<>(List.of(new Segment()));

  /** Segments count from one, so zero is the address of nothing. */
  private long firstSegment = 1;

  private static final class Segment {
    final ByteWriter entries = new ByteWriter();
    long newestTime = Times.NONE;
  }

  RecentRecords() {
    Arrays.setAll(newestByShard, shard -> new Int2LongOpenHashMap());
  }

  static long key(int shard, PackedFact fact) {
    return (long) shard << Integer.SIZE | Integer.toUnsignedLong(fact.idHash());
  }

  /** Adds a record, unless its key has too many. */
  boolean add(long key, PackedFact fact) {
    long previous = index(key).get((int) key);
    long earlier = isKept(previous) ? entry(previous).readUnsigned() : 0;
    if (earlier >= MOST_FOR_ONE_KEY) {
      return false;
    }
    Segment segment = segments.get(segments.size() - 1);
    // A segment ends a little early, so that its buffer seldom doubles for the last entry.
    if (segment.entries.size() > SEGMENT_BYTES - 1024) {
      segment = new Segment();
      segments.add(segment);
    }
    ByteWriter out = segment.entries;
    index(key).put((int) key, (firstSegment + segments.size() - 1) << OFFSET_BITS | out.size());
    out.writeUnsigned(earlier + 1);
    out.writeUnsigned(previous);
    out.writeUnsigned(key);
    fact.copyTo(out);
    segment.newestTime = Math.max(segment.newestTime, fact.time());
    return true;
  }

  /** Returns a key's records, the last to arrive first. They may be of several ids. */
  List<Fact> get(long key) {
    List<Fact> facts = new ArrayList<>(2);
    for (long address = index(key).get((int) key); isKept(address); ) {
      ByteReader in = entry(address);
      in.readUnsigned();
      address = in.readUnsigned();
      in.readUnsigned();
      facts.add(FactCodec.INSTANCE.read(in));
    }
    return facts;
  }

  /** Drops the oldest full segments that hold only records before a time. */
  void dropBefore(long time) {
    while (segments.size() > 1 && segments.get(0).newestTime < time) {
      ByteWriter entries = segments.remove(0).entries;
      firstSegment++;
      for (var in = new ByteReader(entries.buffer(), entries.size()); in.hasMore(); ) {
        in.readUnsigned();
        in.readUnsigned();
        long key = in.readUnsigned();
        FactCodec.INSTANCE.read(in);
        if (!isKept(index(key).get((int) key))) {
          index(key).remove((int) key);
        }
      }
    }
  }

  long keys() {
    return Arrays.stream(newestByShard).mapToLong(Int2LongOpenHashMap::size).sum();
  }

  private Int2LongOpenHashMap index(long key) {
    return newestByShard[(int) (key >>> Integer.SIZE)];
  }

  private boolean isKept(long address) {
    return address >>> OFFSET_BITS >= firstSegment;
  }

  private ByteReader entry(long address) {
    ByteWriter entries = segments.get((int) ((address >>> OFFSET_BITS) - firstSegment)).entries;
    var in = new ByteReader(entries.buffer(), entries.size());
    in.seek((int) (address & (SEGMENT_BYTES - 1)));
    return in;
  }
}
