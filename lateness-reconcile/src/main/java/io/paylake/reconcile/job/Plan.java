package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Rules;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * All that the job's tasks are told.
 *
 * @param readyUntil the end of the time that may be changed
 * @param held the hours before that which may not
 * @param required the hours that are judged in any case; the other assigned hours are judged only
 *     if a pending record turns out to precede one of their rows
 * @param matchTasks how many tasks match the fingerprints
 * @param pending the files of late records that bear on ready time
 * @param conflicts the files of rejects that may hold conflicts, which count as predecessors
 * @param tombstones those that may hold deleted records
 * @param exportedOnly the inputs whose rows of format 1, which name no file, must have come from
 *     plain files
 */
record Plan(
    Run run,
    Rules rules,
    long readyUntil,
    TimeRanges held,
    TimeRanges required,
    HourAssignment assignment,
    int matchTasks,
    Sizing sizing,
    PinnedTable<Verdict> orders,
    PinnedTable<PaymentRow> payments,
    PinnedTable<PaymentRow> failedPayments,
    PinnedTable<MinuteMetrics> metrics,
    PinnedTable<AttemptMetrics> attemptMetrics,
    PinnedTable<LateRow> pending,
    SupersededUpdates superseded,
    PinnedTable<RejectRow> conflicts,
    PinnedTable<RejectRow> tombstones,
    Set<Input> exportedOnly)
    implements Serializable {

  /**
   * One run of the batch job.
   *
   * @param dry whether it only counts what it would change
   * @param repairs whether it reports sums before and after
   * @param rewritesAll whether it writes every judged hour anew
   * @param attemptsReread the time whose payments were read again, and with them any failed
   *     attempts
   */
  record Run(
      String id,
      long startedAt,
      boolean dry,
      boolean repairs,
      boolean rewritesAll,
      TimeRanges attemptsReread)
      implements Serializable {}

  ReadMargins margins() {
    return ReadMargins.of(rules);
  }

  List<PinnedTable<?>> facts() {
    return List.of(orders, payments, failedPayments, metrics, attemptMetrics);
  }

  /** Reads the stored payments and failed attempts. */
  void readAttempts(Selection selection, Consumer<PaymentRow> rows) {
    payments.read(selection, rows);
    failedPayments.read(selection, rows);
  }

  /** Returns whether there is any row to judge. */
  boolean hasRows() {
    var files = facts().stream().flatMap(fact -> fact.files().stream());
    return !pending.files().isEmpty() || files.anyMatch(file -> file.overlaps(required));
  }
}
