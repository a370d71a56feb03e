package io.paylake.join.commit;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.stream.CommitMark;
import io.paylake.warehouse.stream.FreshStart;
import io.paylake.warehouse.stream.StagedFiles;
import io.paylake.warehouse.stream.StreamCommit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the subtasks' reports before each checkpoint into a commit, and keeps it until it has been
 * made.
 */
final class PendingCommits {
  private final Rules rules;
  private final String warehouseId;
  private final long epoch;
  private final PerInput<InputProgressTracker> inputs;
  private final Deque<StreamCommit> pending;
  private final List<FlaggedTime> flags;
  private final List<StagedFiles> files = new ArrayList<>();
  private final Map<Integer, Long> closedBySubtask = new HashMap<>();
  private final List<FlaggedTime> outages = new ArrayList<>();
  private long sequence;
  private long earliestTime;
  private @Nullable CommitMark committed;

  PendingCommits(Rules rules, CommitterState state, FreshStart start) {
    this.rules = rules;
    this.warehouseId = state.warehouseId();
    this.epoch = state.epoch();
    this.sequence = state.sequence();
    this.committed = state.committed();
    this.pending = new ArrayDeque<>(state.pending());
    this.inputs =
        PerInput.of(
            input ->
                new InputProgressTracker(input, state.inputs().get(input), start.positions(input)));
    this.earliestTime = state.earliestTime();
    this.flags = new ArrayList<>(state.flags());
  }

  void add(SubtaskReport report) {
    if (report instanceof SubtaskReport.Staged staged) {
      files.add(staged.files());
    } else if (report instanceof SubtaskReport.Read read) {
      input(read.progress().input()).add(read.progress());
      if (read.gapUntil() != Times.NONE) {
        // An order up to the skew after a lost payment may have been paid by it.
        long until = read.gapUntil() + rules.skewMillis() + 1;
        new FlaggedTime(FlaggedTime.Flag.GAP, Times.NONE, until).addTo(flags);
      }
    } else {
      var joined = (SubtaskReport.Joined) report;
      for (Input input : Input.values()) {
        input(input).add(joined.subtask(), joined.inputs().get(input));
      }
      closedBySubtask.put(joined.subtask(), joined.closedWatermark());
      earliestTime = Math.min(earliestTime, joined.earliestTime());
      joined.flags().forEach(flagged -> flagged.addTo(flags));
      joined.outages().forEach(outage -> outage.addTo(outages));
    }
  }

  /**
   * Prepares the commit of a checkpoint, whose reports are all in, and returns the state to keep.
   */
  CommitterState prepare(long checkpointId, String token) {
    long closed = closedBySubtask.values().stream().min(Long::compare).orElse(Times.NONE);
    // A record may stay in state until its slice ends, which is at most a minute past its time.
    long closedTime =
        closed == Times.NONE ? Times.NONE : closed - rules.sealDelayMillis() - Times.MINUTE;
    long frontier = rules.frontierAt(closed);
    pending.add(
        new StreamCommit(
            new CommitMark(epoch, ++sequence, checkpointId, UUID.randomUUID().toString()),
            List.copyOf(files),
            inputs.values().stream().map(input -> input.close(closed, closedTime)).toList(),
            frontier,
            earliestTime,
            Stream.concat(flags.stream(), outages.stream()).toList()));
    files.clear();
    outages.clear();
    flags.removeIf(flagged -> flagged.until() <= frontier);
    return new CommitterState(
        warehouseId,
        token,
        epoch,
        sequence,
        committed,
        List.copyOf(pending),
        PerInput.of(input -> input(input).inputState()),
        earliestTime,
        List.copyOf(flags));
  }

  /** Makes, in order, the commits of this checkpoint and all before it. */
  void commitUpTo(long checkpointId, Consumer<StreamCommit> commit) {
    while (!pending.isEmpty() && pending.element().mark().checkpointId() <= checkpointId) {
      commit.accept(pending.element());
      committed = pending.remove().mark();
    }
  }

  InputProgressTracker input(Input input) {
    return inputs.get(input);
  }
}
