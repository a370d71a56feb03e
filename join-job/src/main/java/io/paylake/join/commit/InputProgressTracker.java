package io.paylake.join.commit;

import io.paylake.common.Counts;
import io.paylake.common.Input;
import io.paylake.common.PartitionProgress;
import io.paylake.common.PartitionProgress.State;
import io.paylake.common.Progress;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up the reports about one input to its row of {@code progress}. */
final class InputProgressTracker {
  private static final int MOST_UNUSABLE = 100;

  private final Input input;
  private final ReadTotals read;
  private final Map<String, PartitionHistory> histories = new TreeMap<>();
  private final Map<Integer, SubtaskReport.InputCounts> latestBySubtask = new HashMap<>();
  private final Map<String, PartitionProgress> startPositions;
  private final Map<String, Long> unusable;
  private Counts totals;

  /** Takes the positions from which a recovery reads, for partitions that have yet to report. */
  InputProgressTracker(
      Input input,
      CommitterState.InputState inputState,
      Map<String, PartitionProgress> startPositions) {
    this.input = input;
    this.read = new ReadTotals(input);
    this.totals = inputState.totals();
    this.unusable = new TreeMap<>(inputState.unusable());
    this.startPositions = startPositions;
    inputState.partitions().forEach(history -> histories.put(history.partition(), history));
  }

  void add(Progress fromReader) {
    read.add(fromReader);
  }

  void add(int subtask, SubtaskReport.InputCounts fromJoin) {
    totals = totals.plus(fromJoin.counts());
    latestBySubtask.put(subtask, fromJoin);
  }

  /**
   * Returns the progress at a checkpoint.
   *
   * @param closedTime an event time up to which no record is in the join's state
   */
  Progress close(long joinWatermark, long closedTime) {
    Progress sums = read.take();
    long open =
        latestBySubtask.values().stream().mapToLong(counted -> counted.counts().open()).sum();
    totals = totals.plus(sums.counts()).withOpen(open);
    long watermark =
        latestBySubtask.values().stream()
            .mapToLong(SubtaskReport.InputCounts::watermark)
            .min()
            .orElse(Times.NONE);
    List<PartitionProgress> partitions = partitions(sums.partitions(), closedTime);
    noteUnusable(sums.unusable(), partitions);
    return new Progress(
        input,
        totals,
        watermark,
        joinWatermark,
        partitions,
        Map.copyOf(unusable),
        sums.arrivalDelay(),
        sums.disorder());
  }

  /** A topic is usable if any of its partitions has ever given a record, to whichever reader. */
  private void noteUnusable(Map<String, Long> news, List<PartitionProgress> partitions) {
    news.forEach(
        (source, rows) -> {
          if (rows == 0) {
            unusable.remove(source);
          } else if (unusable.size() < MOST_UNUSABLE || unusable.containsKey(source)) {
            unusable.merge(source, rows, Long::sum);
          }
        });
    partitions.stream()
        .filter(partition -> partition.newestTime() != Times.NONE)
        .forEach(partition -> unusable.remove(SourcePosition.topicOf(partition.partition())));
  }

  /** Describes every partition ever read, so that no commit loses a position to recover from. */
  private List<PartitionProgress> partitions(List<PartitionProgress> reported, long closedTime) {
    Map<String, PartitionProgress> rows = new TreeMap<>();
    startPositions.forEach((name, recorded) -> rows.put(name, unheard(recorded)));
    histories.forEach(
        (name, history) -> rows.put(name, history.describe(-1, Times.NONE, State.UNASSIGNED)));
    for (PartitionProgress now : reported) {
      if (now.position() < 0) {
        rows.putIfAbsent(now.partition(), now);
      } else {
        PartitionHistory history =
            histories
                .getOrDefault(now.partition(), PartitionHistory.startingAt(now))
                .advance(now, closedTime);
        histories.put(now.partition(), history);
        rows.put(now.partition(), history.describe(now.position(), now.watermark(), now.state()));
      }
    }
    return new ArrayList<>(rows.values());
  }

  private static PartitionProgress unheard(PartitionProgress recorded) {
    return new PartitionProgress(
        recorded.partition(),
        -1,
        recorded.oldestOpenPosition(),
        recorded.newestTime(),
        Times.NONE,
        State.UNASSIGNED,
        recorded.topicId());
  }

  Counts totals() {
    return totals;
  }

  CommitterState.InputState inputState() {
    return new CommitterState.InputState(
        totals, List.copyOf(histories.values()), Map.copyOf(unusable));
  }
}
