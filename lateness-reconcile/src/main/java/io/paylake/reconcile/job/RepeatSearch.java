package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.TimeRanges;
import io.paylake.reconcile.plan.TimeRanges.Range;
import io.paylake.warehouse.parquet.Selection;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/**
 * The two stages that read ids and times alone, on either side of {@link HashMatch}. A hash only
 * decides which records are fetched; whether one is a repeat is decided on its real id.
 */
final class RepeatSearch {
  private RepeatSearch() {}

  /** Sends a {@link Sighting} of every record in a slice to the shard of its hash. */
  static void hash(Plan plan, int slice, Mail mail) {
    ByteBuffer sighting = ByteBuffer.allocate(Sighting.BYTES);
    forEachIdentity(
        plan,
        plan.slices().hours(slice),
        new Routed(mail, Kind.RECORDS),
        (source, fact) -> {
          long hash = Sighting.hash(fact);
          sighting.putLong(0, hash).putInt(Long.BYTES, Sighting.stamp(fact, source.isPending()));
          int shard = (int) (((hash >>> Integer.SIZE) * plan.shards()) >>> Integer.SIZE);
          mail.to(Kind.HASHES, shard).append(sighting.array(), 0, Sighting.BYTES);
        });
  }

  /** Asks the slice that holds a time to send its records with a hash to the judge of an hour. */
  static void request(Plan plan, long hash, long time, long forHour, Mail mail) {
    var out = mail.to(Kind.REQUESTS, plan.slices().sliceOf(time));
    out.writeUnsigned(hash);
    out.writeSigned(time);
    out.writeSigned(forHour);
  }

  /** Answers the requests to a slice. */
  static void fetch(Plan plan, int slice, Mail mail) {
    var hoursByHash = new Long2ObjectOpenHashMap<LongSet>();
    var where = new TimeRanges();
    mail.read(
        Kind.REQUESTS,
        in -> {
          long hash = in.readUnsigned();
          where.addHourOf(in.readSigned());
          hoursByHash.computeIfAbsent(hash, unused -> new LongOpenHashSet(2)).add(in.readSigned());
        });
    if (where.isEmpty()) {
      return;
    }
    forEachIdentity(
        plan,
        where,
        new Routed(mail, Kind.RECORDS),
        (source, fact) -> {
          for (long hour : hoursByHash.getOrDefault(Sighting.hash(fact), LongSet.of())) {
            Range read = plan.reach().readFor(fact.input(), new Range(hour, hour + Times.HOUR));
            if (fact.time() < read.start()) {
              var out = mail.to(Kind.PREDECESSORS, plan.slices().sliceOf(hour));
              Routed.write(hour, Source.PREDECESSOR, fact, out);
            }
          }
        });
  }

  private static void forEachIdentity(
      Plan plan, TimeRanges hours, Routed routed, BiConsumer<Source, Fact> action) {
    BiConsumer<Source, Fact> repeatable =
        (source, fact) -> {
          if (Sighting.canRepeatLater(fact)) {
            action.accept(source, fact);
          }
        };
    for (Range range : hours.ranges()) {
      var times = Selection.between(range.start(), range.end());
      plan.orders().read(times.only("order_id"), row -> action.accept(Source.STORED, row.order()));
      plan.payments()
          .read(
              times.only("order_id", "payment_id"),
              row -> repeatable.accept(Source.STORED, row.payment()));
      routed.forEach(range, repeatable);
    }
  }
}
