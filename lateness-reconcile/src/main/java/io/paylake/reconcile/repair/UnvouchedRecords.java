package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.reconcile.job.IdentityFingerprint;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Stored records whose file or topic is gone or has changed, each until the source is seen to have
 * it, and in no older version. Past a million it follows an even sample of them.
 */
final class UnvouchedRecords {
  private static final int MOST_RECORDS = 1_000_000;

  /** A correction may drop this many rows, or a tenth. An export of other days drops more. */
  private static final int FEW = 5;

  private final boolean timesMove;
  private final Long2ObjectOpenHashMap<Stored> records = new Long2ObjectOpenHashMap<>();
  private final Map<Long, Long> addedByHour = new HashMap<>();
  private final IntSet filesRead = new IntOpenHashSet();
  private long sampleMask;

  private record Stored(long time, Version version) {}

  UnvouchedRecords(boolean timesMove) {
    this.timesMove = timesMove;
  }

  void add(Fact stored) {
    addedByHour.merge(Times.hourOf(stored.time()), 1L, Long::sum);
    long key = keyOf(stored);
    if ((key & sampleMask) == 0) {
      records.merge(
          key,
          new Stored(stored.time(), stored.version()),
          (one, other) -> vouches(one.version, other.version) ? one : other);
    }
    if (records.size() > MOST_RECORDS) {
      sampleMask = sampleMask << 1 | 1;
      records.keySet().removeIf((long each) -> (each & sampleMask) != 0);
    }
  }

  /** Takes any record of the source. */
  void seen(Fact reread) {
    if (!records.isEmpty()) {
      filesRead.add(reread.version().file().file());
      long key = keyOf(reread);
      Stored stored = records.get(key);
      if (stored != null && vouches(reread.version(), stored.version)) {
        records.remove(key);
      }
    }
  }

  private boolean vouches(Version reread, Version stored) {
    if (reread.kind() == Version.Kind.EXPORT) {
      return reread.file().number() >= stored.file().number();
    }
    return stored.kind() == Version.Kind.EXPORT
        || stored.changedAt() == Times.NONE
        || secondOf(reread.changedAt()) == secondOf(stored.changedAt());
  }

  /** Returns the times of those not seen. */
  LongSummaryStatistics missing() {
    return records.values().stream().mapToLong(Stored::time).summaryStatistics();
  }

  /**
   * Returns whether those not seen are what a correction drops: a few rows, in all and of each
   * hour, from files that are still there.
   */
  boolean areCorrectedAway() {
    Map<Long, Long> missingByHour =
        records.values().stream()
            .collect(
                Collectors.groupingBy(stored -> Times.hourOf(stored.time), Collectors.counting()));
    return records.values().stream()
            .allMatch(
                stored ->
                    stored.version.kind() == Version.Kind.EXPORT
                        && filesRead.contains(stored.version.file().file()))
        && areFew(records.size(), addedByHour.values().stream().mapToLong(rows -> rows).sum())
        && missingByHour.entrySet().stream()
            .allMatch(hour -> areFew(hour.getValue(), addedByHour.getOrDefault(hour.getKey(), 0L)));
  }

  private boolean areFew(long sampled, long of) {
    return sampled * (sampleMask + 1) <= Math.max(FEW, of / 10);
  }

  private long keyOf(Fact fact) {
    return HashCommon.mix(IdentityFingerprint.hash(fact) + secondOf(fact.time()));
  }

  private long secondOf(long time) {
    return timesMove ? Times.secondInAnyZone(time) : time / Times.SECOND;
  }
}
