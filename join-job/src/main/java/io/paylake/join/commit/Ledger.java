package io.paylake.join.commit;

import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.join.flow.Report;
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
import org.jspecify.annotations.Nullable;

/** Turns the reports before each checkpoint into a commit, and keeps it until it has been made. */
final class Ledger {
  private final Rules rules;
  private final String warehouseId;
  private final long epoch;
  private final InputLedger orders;
  private final InputLedger payments;
  private final Deque<StreamCommit> pending;
  private final List<FlaggedTime> flags;
  private final List<StagedFiles> files = new ArrayList<>();
  private final Map<Integer, Long> closedBySubtask = new HashMap<>();
  private long sequence;
  private long earliestTime;
  private @Nullable CommitMark committed;

  Ledger(Rules rules, Books books, FreshStart start) {
    this.rules = rules;
    this.warehouseId = books.warehouseId();
    this.epoch = books.epoch();
    this.sequence = books.sequence();
    this.committed = books.committed();
    this.pending = new ArrayDeque<>(books.pending());
    this.orders = new InputLedger(Input.ORDERS, books.orders(), start.positions(Input.ORDERS));
    this.payments =
        new InputLedger(Input.PAYMENTS, books.payments(), start.positions(Input.PAYMENTS));
    this.earliestTime = books.earliestTime();
    this.flags = new ArrayList<>(books.flags());
  }

  void add(Report report) {
    if (report instanceof Report.Staged staged) {
      files.add(staged.files());
    } else if (report instanceof Report.Read read) {
      input(read.progress().input()).add(read.progress());
      if (read.gapUntil() != Times.NONE) {
        // An order up to the skew after a lost payment may have been paid by it.
        long until = read.gapUntil() + rules.skewMillis() + 1;
        new FlaggedTime(FlaggedTime.Flag.GAP, Times.NONE, until).addTo(flags);
      }
    } else {
      var joined = (Report.Joined) report;
      orders.add(joined.subtask(), joined.orders());
      payments.add(joined.subtask(), joined.payments());
      closedBySubtask.put(joined.subtask(), joined.closedWatermark());
      earliestTime = Math.min(earliestTime, joined.earliestTime());
      joined.flags().forEach(flagged -> flagged.addTo(flags));
    }
  }

  /**
   * Prepares the commit of a checkpoint, whose reports are all in, and returns the state to keep.
   */
  Books prepare(long checkpointId, String token) {
    long closed = closedBySubtask.values().stream().min(Long::compare).orElse(Times.NONE);
    // A record may stay in state until its slice ends, which is at most a minute past its time.
    long closedTime =
        closed == Times.NONE ? Times.NONE : closed - rules.sealDelayMillis() - Times.MINUTE;
    long frontier = rules.frontierAt(closed);
    pending.add(
        new StreamCommit(
            new CommitMark(epoch, ++sequence, checkpointId, UUID.randomUUID().toString()),
            List.copyOf(files),
            List.of(orders.close(closed, closedTime), payments.close(closed, closedTime)),
            frontier,
            earliestTime,
            List.copyOf(flags)));
    files.clear();
    flags.removeIf(flagged -> flagged.until() <= frontier);
    return new Books(
        warehouseId,
        token,
        epoch,
        sequence,
        committed,
        List.copyOf(pending),
        orders.account(),
        payments.account(),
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

  InputLedger input(Input input) {
    return input == Input.ORDERS ? orders : payments;
  }
}
