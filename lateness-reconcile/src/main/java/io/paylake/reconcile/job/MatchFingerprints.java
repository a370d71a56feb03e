package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.reconcile.job.TimeRanges.Range;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Finds the hashes that occur at several times. Where an earlier occurrence lies outside what is
 * read to judge a later one, it has that record fetched. Of a payment's versions any may stand, so
 * there it has all others fetched.
 */
final class MatchFingerprints extends BatchStage<FetchPredecessors.Request>
    implements OneInputStreamOperator<FingerprintRecords.Batch, FetchPredecessors.Request> {
  private static final int UNSEEN = -1;

  private final List<byte[]> batches = new ArrayList<>();

  MatchFingerprints(Plan plan) {
    super(plan);
  }

  @Override
  public void processElement(StreamRecord<FingerprintRecords.Batch> element) {
    batches.add(element.getValue().fingerprints());
  }

  @Override
  public void finish() {
    long bytes = batches.stream().mapToLong(batch -> batch.length).sum();
    var first = new Long2IntOpenHashMap(Math.toIntExact(bytes / IdentityFingerprint.BYTES));
    first.defaultReturnValue(UNSEEN);
    var several = new Long2ObjectOpenHashMap<IntSet>();
    for (byte[] batch : batches) {
      for (ByteBuffer in = ByteBuffer.wrap(batch); in.hasRemaining(); ) {
        long hash = in.getLong();
        int stamp = in.getInt();
        int earlier = first.putIfAbsent(hash, stamp);
        if (earlier != UNSEEN && IdentityFingerprint.coincide(earlier, stamp)) {
          first.put(hash, earlier | stamp);
        } else if (earlier != UNSEEN) {
          several.computeIfAbsent(hash, unused -> new IntOpenHashSet(2)).add(stamp);
        }
      }
    }

    for (var entry : several.long2ObjectEntrySet()) {
      entry.getValue().add(first.get(entry.getLongKey()));
      int[] stamps = entry.getValue().intStream().sorted().toArray();
      for (Input input : Input.values()) {
        requestPredecessors(entry.getLongKey(), stamps, input);
      }
    }
  }

  private void requestPredecessors(long hash, int[] stamps, Input input) {
    var served = new LongOpenHashSet();
    boolean versions =
        input == Input.PAYMENTS && IntStream.of(stamps).anyMatch(IdentityFingerprint::isVersioned);
    for (int index = 0; index < stamps.length; index++) {
      if (IdentityFingerprint.input(stamps[index]) != input) {
        continue;
      }
      long minute = IdentityFingerprint.minute(stamps[index]);
      Range readers = plan.margins().readersOf(input, new Range(minute, minute + Times.MINUTE));
      for (long hour : readers.hours().toArray()) {
        // The earliest occurrence that an hour reads has the horizon that reaches furthest back.
        if (hour < plan.readyUntil()
            && plan.assignment().taskOf(hour) != HourAssignment.NONE
            && served.add(hour)) {
          if (versions) {
            requestVersions(hour, hash, stamps);
          } else {
            requestFor(hour, hash, stamps, index);
          }
        }
      }
    }
  }

  private void requestVersions(long hour, long hash, int[] stamps) {
    Range read = plan.margins().readFor(Input.PAYMENTS, new Range(hour, hour + Times.HOUR));
    IntStream.of(stamps)
        .mapToLong(IdentityFingerprint::minute)
        .filter(minute -> !read.contains(minute))
        .map(Times::hourOf)
        .distinct()
        .forEach(
            other ->
                emit(
                    new FetchPredecessors.Request(
                        plan.assignment().taskOf(other), hash, other, hour)));
  }

  private void requestFor(long hour, long hash, int[] stamps, int successor) {
    long earliest = IdentityFingerprint.minute(stamps[successor]) - plan.margins().horizon();
    var judged = new Range(hour, hour + Times.HOUR);
    long readFrom =
        plan.margins().readFor(IdentityFingerprint.input(stamps[successor]), judged).start();
    long requestedHour = Times.NONE;
    for (int index = successor - 1; index >= 0; index--) {
      long minute = IdentityFingerprint.minute(stamps[index]);
      // An hour that is not required has been judged against everything but the pending records.
      boolean news = plan.required().contains(hour) || IdentityFingerprint.isPending(stamps[index]);
      if (minute < earliest) {
        return;
      }
      if (news && minute < readFrom && Times.hourOf(minute) != requestedHour) {
        requestedHour = Times.hourOf(minute);
        emit(new FetchPredecessors.Request(plan.assignment().taskOf(minute), hash, minute, hour));
      }
    }
  }
}
