package io.paylake.reconcile.job;

import static java.util.Objects.requireNonNull;

import io.paylake.common.FlaggedTime;
import io.paylake.common.FlaggedTime.Flag;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.ingest.evidence.Evidence;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.stream.StreamStatus;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.ProgressRow;
import io.paylake.warehouse.table.Seal;
import io.paylake.warehouse.table.Selection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;

/** The hours that were sealed as suspect, and whether the evidence to clear them is in. */
final class SuspectHours {
  /** An hour that lacks no more records than this is cleared even if they never come. */
  private static final long NEGLIGIBLE = 25;

  /** The estimate of what is missing is rough, so this share of it is taken to be all. */
  private static final double BACKLOG_SHARE = 1.0 / 3;

  private final NavigableMap<Long, Seal> seals = new TreeMap<>();
  private final PerInput<Map<Long, Long>> inserted = PerInput.of(input -> new HashMap<>());
  private final Set<Long> cleared = new HashSet<>();
  private final StreamStatus stream;
  private final long windowMillis;

  SuspectHours(Warehouse warehouse, StreamStatus stream) {
    this.stream = stream;
    this.windowMillis = warehouse.settings().rules().windowMillis();
    warehouse
        .seals()
        .scan(
            Expressions.equal("suspect", true),
            Selection.ALL.only("suspect", "silent", "missing_orders", "missing_payments"),
            seal -> {
              if (seal.flags().contains(Flag.SUSPECT)) {
                seals.put(seal.hour(), seal);
              }
            });
    if (!seals.isEmpty()) {
      for (Correction row :
          warehouse.corrections().refresh().rows(seals.firstKey(), seals.lastKey() + 1)) {
        addInserted(row);
        if (row.cleared()) {
          cleared.add(row.hour());
        }
      }
    }
  }

  /** Returns the hours that no run has cleared. */
  List<Long> uncleared() {
    return seals.keySet().stream().filter(hour -> !cleared.contains(hour)).toList();
  }

  /** Takes what a run has added to an hour. A repair also adds the rows that were there before. */
  void addInserted(Correction row) {
    if (row.repair().command() != null) {
      return;
    }
    for (Input input : Input.values()) {
      inserted.get(input).merge(row.hour(), row.changes(input).inserted(), Long::sum);
    }
  }

  /**
   * Returns whether an hour's silent partitions are back and have caught up. A seal from before
   * format 4 is about the payments.
   */
  boolean isHeard(long hour) {
    List<String> silent = requireNonNull(seals.get(hour)).silent();
    long lastDeadline = hour + Times.HOUR + windowMillis;
    if (silent.isEmpty()) {
      ProgressRow payments = stream.latest().get(Input.PAYMENTS);
      return payments != null && payments.progress().watermark() >= lastDeadline;
    }
    Set<String> heard = new HashSet<>(Set.of(FlaggedTime.RECOVERY));
    for (ProgressRow row : stream.latest().values()) {
      for (PartitionProgress partition : row.progress().partitions()) {
        if (partition.watermark() >= lastDeadline
            || isInLull(partition, row.progress().joinWatermark())) {
          heard.add(partition.partition());
        }
      }
    }
    return heard.containsAll(silent);
  }

  /**
   * A partition may come back, send its backlog and fall silent for the night before the hour's
   * end.
   */
  private boolean isInLull(PartitionProgress partition, long watermark) {
    return (partition.state() == State.IDLE || partition.state() == State.FINISHED)
        && partition.newestTime() > watermark - Evidence.RETIRED_AFTER_MILLIS
        && !stream.silent().contains(partition.partition());
  }

  /**
   * Returns whether each input has made up for an hour. Its last orders also need the payments of
   * the next.
   */
  boolean hasBacklog(long hour) {
    Seal own = requireNonNull(seals.get(hour));
    Seal next = seals.get(hour + Times.HOUR);
    return Stream.of(Input.values()).allMatch(input -> hasBacklog(own, input))
        && (next == null
            || cleared.contains(next.hour())
            || Collections.disjoint(own.silent(), next.silent())
            || hasBacklog(next, Input.PAYMENTS));
  }

  private boolean hasBacklog(Seal seal, Input input) {
    long missing = seal.missing().get(input);
    return missing <= NEGLIGIBLE
        || inserted.get(input).getOrDefault(seal.hour(), 0L) >= BACKLOG_SHARE * (double) missing;
  }
}
