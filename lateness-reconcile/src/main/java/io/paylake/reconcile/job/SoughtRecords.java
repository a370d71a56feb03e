package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.answer.Precedence;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.FactCodec;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Records whose other versions are being looked for, packed and indexed by their order id. Several
 * threads may add records, and afterwards several may search.
 */
final class SoughtRecords {

  private static final int PAYMENT_BUCKETS = 64;

  private final Map<Long, Bucket> buckets = new ConcurrentHashMap<>();

  /** Takes a sought record, and the number that it was added with. */
  interface Match {
    void accept(Fact sought, long number);
  }

  /** Each entry begins with where the one before it with that hash lies, counted from 1. */
  private static final class Bucket {
    final ByteWriter entries = new ByteWriter();
    final Int2IntOpenHashMap newestByHash = new Int2IntOpenHashMap();
  }

  void add(Fact fact, long number) {
    Bucket bucket = buckets.computeIfAbsent(bucketOf(fact), unused -> new Bucket());
    synchronized (bucket) {
      bucket.entries.writeUnsigned(
          bucket.newestByHash.put(fact.orderId().hashCode(), bucket.entries.size() + 1));
      bucket.entries.writeSigned(number);
      FactCodec.INSTANCE.write(fact, bucket.entries);
    }
  }

  /** Gives the records with a stored one's ids: for an order, those of the same second. */
  void find(Fact stored, Match match) {
    Bucket bucket = buckets.get(bucketOf(stored));
    int address = bucket == null ? 0 : bucket.newestByHash.get(stored.orderId().hashCode());
    while (bucket != null && address != 0) {
      var in = new ByteReader(bucket.entries.buffer(), bucket.entries.size());
      in.seek(address - 1);
      address = in.readSize();
      long number = in.readSigned();
      Fact sought = FactCodec.INSTANCE.read(in);
      boolean same =
          switch (stored.input()) {
            case ORDERS -> Precedence.inSameSecond(sought, stored);
            case PAYMENTS -> Objects.equals(sought.secondaryId(), stored.secondaryId());
          };
      if (same && sought.orderId().equals(stored.orderId())) {
        match.accept(sought, number);
      }
    }
  }

  /** Returns the hours of the sought orders. */
  TimeRanges orderHours() {
    var hours = new TimeRanges();
    buckets.keySet().stream().filter(key -> key >= 0).forEach(hours::addHourOf);
    return hours;
  }

  /** Stored orders come sorted by time, so an hour's bucket stays in the processor's cache. */
  private static long bucketOf(Fact fact) {
    return switch (fact.input()) {
      case ORDERS -> Times.hourOf(fact.time());
      case PAYMENTS -> -1L - Math.floorMod(fact.orderId().hashCode(), PAYMENT_BUCKETS);
    };
  }
}
