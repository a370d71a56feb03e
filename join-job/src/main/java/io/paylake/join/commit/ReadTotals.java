package io.paylake.join.commit;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up what was read of one input between two checkpoints. */
public final class ReadTotals {
  private final Input input;
  private final Map<String, PartitionProgress> partitions = new TreeMap<>();
  private Map<Long, Long> arrivalDelay = new TreeMap<>();
  private Map<Long, Long> disorder = new TreeMap<>();
  private Map<String, Long> unusable = new TreeMap<>();
  private Counts counts = Counts.ZERO;

  public ReadTotals(Input input) {
    this.input = input;
  }

  public void add(Progress read) {
    counts = counts.plus(read.counts());
    read.partitions().forEach(partition -> partitions.put(partition.partition(), partition));
    read.unusable()
        .forEach((source, rows) -> unusable.merge(source, rows, ReadTotals::addUnusable));
    read.arrivalDelay().forEach((bound, count) -> arrivalDelay.merge(bound, count, Long::sum));
    read.disorder().forEach((bound, count) -> disorder.merge(bound, count, Long::sum));
  }

  /** Returns the sums since the last call, with the latest progress of each partition. */
  public Progress take() {
    var latest = List.copyOf(partitions.values());
    var sums =
        new Progress(
            input, counts, Times.NONE, Times.NONE, latest, unusable, arrivalDelay, disorder);
    counts = Counts.ZERO;
    unusable = new TreeMap<>();
    arrivalDelay = new TreeMap<>();
    disorder = new TreeMap<>();
    return sums;
  }

  /** A usable row, which is told by a zero, outweighs any number of others. */
  private static long addUnusable(long rows, long more) {
    return rows == 0 || more == 0 ? 0 : rows + more;
  }
}
