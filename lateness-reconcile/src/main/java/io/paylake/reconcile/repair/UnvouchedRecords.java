package io.paylake.reconcile.repair;

import io.paylake.common.Fact;
import io.paylake.common.Times;
import io.paylake.reconcile.job.IdentityFingerprint;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.LongSummaryStatistics;

/**
 * Stored records whose file or topic is gone or has changed, each until the source is seen to have
 * it. Past some millions it follows an even sample of them.
 */
final class UnvouchedRecords {
  /** Stands for a file where none may excuse a record's absence. */
  static final int NO_FILE = (1 << 21) - 1;

  private static final int FILE_BITS = 21;
  private static final int MOST_RECORDS = 4_000_000;

  private final boolean timesMove;

  /** By key, a record's time and, in the lowest bits, its file. */
  private final Long2LongOpenHashMap records = new Long2LongOpenHashMap();

  private final Int2ObjectOpenHashMap<LongSummaryStatistics> timesByFile =
      new Int2ObjectOpenHashMap<>();
  private long sampleMask;

  UnvouchedRecords(boolean timesMove) {
    this.timesMove = timesMove;
  }

  /** Takes a stored record, and the file whose present content may have dropped it on purpose. */
  void add(Fact stored, int file) {
    long key = keyOf(stored);
    if ((key & sampleMask) == 0) {
      records.put(key, stored.time() << FILE_BITS | Math.min(file, NO_FILE));
    }
    if (records.size() > MOST_RECORDS) {
      sampleMask = sampleMask << 1 | 1;
      records.keySet().removeIf((long each) -> (each & sampleMask) != 0);
    }
  }

  /** Takes any record of the source. */
  void seen(Fact reread) {
    if (!records.isEmpty()) {
      records.remove(keyOf(reread));
      timesByFile
          .computeIfAbsent(
              reread.version().file().file(), (int file) -> new LongSummaryStatistics())
          .accept(reread.time());
    }
  }

  /**
   * Returns the times of those not seen. One that lies between its file's first and last record was
   * corrected away, and is no loss.
   */
  LongSummaryStatistics missing() {
    return records
        .values()
        .longStream()
        .filter(
            record -> {
              LongSummaryStatistics file = timesByFile.get((int) (record & NO_FILE));
              return timesMove
                  || file == null
                  || record >> FILE_BITS < file.getMin()
                  || record >> FILE_BITS > file.getMax();
            })
        .map(record -> record >> FILE_BITS)
        .summaryStatistics();
  }

  private long keyOf(Fact fact) {
    return HashCommon.mix(
        IdentityFingerprint.hash(fact)
            + (timesMove ? Times.secondInAnyZone(fact.time()) : fact.time() / Times.SECOND));
  }
}
