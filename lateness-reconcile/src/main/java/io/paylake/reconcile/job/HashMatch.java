package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.Slices;
import io.paylake.reconcile.plan.TimeRanges.Range;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Finds, in one shard, the hashes seen at several times. Where an earlier sighting lies outside
 * what the judge of a later one reads, it has that record fetched.
 */
final class HashMatch {
  private static final int UNSEEN = -1;

  private final Plan plan;
  private final Mail mail;

  private HashMatch(Plan plan, Mail mail) {
    this.plan = plan;
    this.mail = mail;
  }

  static void run(Plan plan, int shard, Mail mail) {
    List<Parcel> parcels = mail.parcels(Kind.HASHES);
    long bytes = parcels.stream().mapToLong(parcel -> parcel.messages().length).sum();
    var first = new Long2IntOpenHashMap(Math.toIntExact(bytes / Sighting.BYTES));
    first.defaultReturnValue(UNSEEN);
    var several = new Long2ObjectOpenHashMap<IntSet>();
    for (Parcel parcel : parcels) {
      for (ByteBuffer in = ByteBuffer.wrap(parcel.messages()); in.hasRemaining(); ) {
        long hash = in.getLong();
        int stamp = in.getInt();
        int earlier = first.putIfAbsent(hash, stamp);
        if (earlier != UNSEEN && Sighting.coincide(earlier, stamp)) {
          first.put(hash, earlier | stamp);
        } else if (earlier != UNSEEN) {
          several.computeIfAbsent(hash, unused -> new IntOpenHashSet(2)).add(stamp);
        }
      }
    }
    var match = new HashMatch(plan, mail);
    for (var entry : several.long2ObjectEntrySet()) {
      entry.getValue().add(first.get(entry.getLongKey()));
      int[] stamps = entry.getValue().intStream().sorted().toArray();
      for (Input input : Input.values()) {
        match.requestPredecessors(entry.getLongKey(), stamps, input);
      }
    }
  }

  private void requestPredecessors(long hash, int[] stamps, Input input) {
    var served = new LongOpenHashSet();
    for (int index = 0; index < stamps.length; index++) {
      if (Sighting.input(stamps[index]) != input) {
        continue;
      }
      long minute = Sighting.minute(stamps[index]);
      Range readers = plan.reach().readersOf(input, new Range(minute, minute + Times.MINUTE));
      for (long hour : readers.hours().toArray()) {
        // The earliest sighting that an hour reads has the horizon that reaches furthest back.
        if (hour < plan.readyUntil()
            && plan.slices().sliceOf(hour) != Slices.NONE
            && served.add(hour)) {
          requestFor(hour, hash, stamps, index);
        }
      }
    }
  }

  private void requestFor(long hour, long hash, int[] stamps, int successor) {
    long earliest = Sighting.minute(stamps[successor]) - plan.reach().horizon();
    var judged = new Range(hour, hour + Times.HOUR);
    long readFrom = plan.reach().readFor(Sighting.input(stamps[successor]), judged).start();
    long requestedHour = Times.NONE;
    for (int index = successor - 1; index >= 0; index--) {
      long minute = Sighting.minute(stamps[index]);
      // An hour that is not due has been judged against everything but the pending records.
      boolean news = plan.due().contains(hour) || Sighting.isPending(stamps[index]);
      if (minute < earliest) {
        return;
      }
      if (news && minute < readFrom && Times.hourOf(minute) != requestedHour) {
        requestedHour = Times.hourOf(minute);
        RepeatSearch.request(plan, hash, minute, hour, mail);
      }
    }
  }
}
