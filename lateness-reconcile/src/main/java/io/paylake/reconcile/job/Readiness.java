package io.paylake.reconcile.job;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Progress;
import io.paylake.common.Times;
import io.paylake.ingest.evidence.Evidence;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/**
 * How far the stream has come. It must be read before the data tables are pinned: the stream
 * commits those first, so they then hold at least what this vouches for.
 *
 * @param readyUntil the end of the hours for which no payment is still held by the stream, or
 *     {@link Times#NONE}
 * @param suspectHours the hours sealed as suspect and not yet cleared
 * @param heardHours those of them whose silent partitions have all come back and caught up
 */
public record Readiness(long readyUntil, SortedSet<Long> suspectHours, Set<Long> heardHours) {
  public static Readiness of(Warehouse warehouse, long frontier) {
    StreamStatus stream = StreamStatus.read(warehouse);
    boolean holding = payments(stream).map(progress -> progress.counts().open() > 0).orElse(false);
    long window = warehouse.settings().rules().windowMillis();
    List<Seal> suspect = suspectSeals(warehouse);
    return new Readiness(
        holding && frontier != Times.NONE ? Times.hourOf(frontier - window) : frontier,
        suspect.stream().map(Seal::hour).collect(Collectors.toCollection(TreeSet::new)),
        suspect.stream()
            .filter(seal -> isHeard(seal, seal.until() + window, stream))
            .map(Seal::hour)
            .collect(Collectors.toSet()));
  }

  private static Optional<Progress> payments(StreamStatus stream) {
    return Optional.ofNullable(stream.latest().get(Input.PAYMENTS)).map(ProgressRow::progress);
  }

  /** A seal from before format 4 names no partition, and is about the payments. */
  private static boolean isHeard(Seal seal, long lastDeadline, StreamStatus stream) {
    if (seal.silent().isEmpty()) {
      return payments(stream).map(progress -> progress.watermark() >= lastDeadline).orElse(false);
    }
    Set<String> heard = new HashSet<>(Set.of(FlaggedTime.RECOVERY));
    for (ProgressRow row : stream.latest().values()) {
      for (PartitionProgress partition : row.progress().partitions()) {
        if (partition.watermark() >= lastDeadline
            || (isInLull(partition, row.progress().joinWatermark())
                && !stream.silent().contains(partition.partition()))) {
          heard.add(partition.partition());
        }
      }
    }
    return heard.containsAll(seal.silent());
  }

  /**
   * A partition may come back, send its backlog and fall silent for the night before the hour's
   * end.
   */
  private static boolean isInLull(PartitionProgress partition, long watermark) {
    return (partition.state() == State.IDLE || partition.state() == State.FINISHED)
        && partition.newestTime() > watermark - Evidence.RETIRED_AFTER_MILLIS;
  }

  private static List<Seal> suspectSeals(Warehouse warehouse) {
    NavigableMap<Long, Seal> seals = new TreeMap<>();
    warehouse
        .seals()
        .scan(
            Expressions.equal("suspect", true),
            Selection.ALL.only("suspect", "silent"),
            seal -> {
              if (seal.flags().contains(Flag.SUSPECT)) {
                seals.put(seal.hour(), seal);
              }
            });
    if (!seals.isEmpty()) {
      warehouse.corrections().refresh().rows(seals.firstKey(), seals.lastKey() + 1).stream()
          .filter(Correction::cleared)
          .forEach(correction -> seals.remove(correction.hour()));
    }
    return List.copyOf(seals.values());
  }
}
