package io.paylake.reconcile.job;

import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Verdict;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.warehouse.table.Correction;
import org.jspecify.annotations.Nullable;

/** Counts what a run does to one hour. */
final class HourFigures {
  private static final int LATE = 0;
  private static final int QUEUED = 1;
  private static final int INSERTED = 2;
  private static final int EVICTED = 3;
  private static final int DUPLICATES = 4;
  private static final int CONFLICTS = 5;
  private static final int SUPERSEDED = 6;

  private static final int REMOVED = 7;
  private static final int ORDERS = 0;
  private static final int PAYMENTS = 8;
  private static final int VERDICTS_CHANGED = 16;
  private static final int ORDERS_BEFORE = 17;
  private static final int PAID_BEFORE = 18;
  private static final int ORDERS_AFTER = 19;
  private static final int PAID_AFTER = 20;
  private static final int RECURRING_ORDERS = 21;
  private static final int CHANGES = 22;

  private final long[] counts = new long[CHANGES + 1];

  /**
   * Counts a stored or pending record, and returns whether it enters or leaves its table.
   *
   * @param repeat what kind of repeat it is, or null if it stands
   */
  boolean add(ReconcileRecord record, OrderMatcher.@Nullable Repeat repeat) {
    if (repeat != null) {
      int fate =
          switch (repeat) {
            case DUPLICATE -> DUPLICATES;
            case SUPERSEDED -> SUPERSEDED;
            case CONFLICT, RECURRENCE -> CONFLICTS;
          };
      counts[offsetOf(record.fact().input()) + fate]++;
      addRecurrence(record, repeat);
    }
    return count(record, repeat == null);
  }

  /** Counts a stored or pending record that is deleted. */
  void addRemoved(ReconcileRecord record) {
    counts[offsetOf(record.fact().input()) + REMOVED]++;
    count(record, false);
  }

  /**
   * Counts stored rows that were taken out before the job, which so has not seen the hour as it
   * was.
   */
  void addRemoved(Input input, long rows) {
    counts[offsetOf(input) + EVICTED] += rows;
    counts[offsetOf(input) + REMOVED] += rows;
    counts[CHANGES] += rows;
  }

  void setBefore(long orders, long paid) {
    counts[ORDERS_BEFORE] = orders;
    counts[PAID_BEFORE] = paid;
  }

  private boolean count(ReconcileRecord record, boolean stands) {
    int input = offsetOf(record.fact().input());
    boolean pending = record.source().isPending();
    if (pending) {
      counts[input + (record.source() == RecordSource.LATE ? LATE : QUEUED)]++;
    }
    if (pending == stands) {
      counts[input + (stands ? INSERTED : EVICTED)]++;
    }
    if (record.before() != null) {
      counts[ORDERS_BEFORE]++;
      counts[PAID_BEFORE] += record.before().paidInTime() ? 1 : 0;
    }
    counts[CHANGES] += pending || !stands ? 1 : 0;
    return pending == stands;
  }

  /** Counts a repeat if it is an order that uses an id again. */
  void addRecurrence(ReconcileRecord record, OrderMatcher.Repeat kind) {
    counts[RECURRING_ORDERS] +=
        kind == OrderMatcher.Repeat.RECURRENCE && record.fact() instanceof Order ? 1 : 0;
  }

  /** Takes back the count of a row's eviction and insertion, where only its version has changed. */
  void keepRow(Input input) {
    counts[offsetOf(input) + INSERTED]--;
    counts[offsetOf(input) + EVICTED]--;
  }

  long recurringOrders() {
    return counts[RECURRING_ORDERS];
  }

  long ordersAfter() {
    return counts[ORDERS_AFTER];
  }

  /** Counts the verdict of an order that stands. */
  void addVerdict(@Nullable Verdict before, Verdict after) {
    counts[ORDERS_AFTER]++;
    counts[PAID_AFTER] += after.paidInTime() ? 1 : 0;
    if (before != null && before.paidInTime() != after.paidInTime()) {
      counts[VERDICTS_CHANGED]++;
    }
  }

  private static int offsetOf(Input input) {
    return switch (input) {
      case ORDERS -> ORDERS;
      case PAYMENTS -> PAYMENTS;
    };
  }

  void addChange() {
    counts[CHANGES]++;
  }

  /** Returns whether a row changed or a late record was applied. */
  boolean changed() {
    return counts[CHANGES] > 0;
  }

  Correction toRow(Plan.Run run, long hour, boolean cleared, Correction.Repaired repair) {
    return new Correction(
        run.id(),
        run.startedAt(),
        hour,
        changes(ORDERS),
        changes(PAYMENTS),
        counts[VERDICTS_CHANGED],
        counts[ORDERS_BEFORE],
        counts[PAID_BEFORE],
        counts[ORDERS_AFTER],
        counts[PAID_AFTER],
        cleared,
        repair);
  }

  void write(ByteWriter out) {
    for (long count : counts) {
      out.writeUnsigned(count);
    }
  }

  static HourFigures read(ByteReader in) {
    var figures = new HourFigures();
    for (int index = 0; index < figures.counts.length; index++) {
      figures.counts[index] = in.readUnsigned();
    }
    return figures;
  }

  private Correction.Changes changes(int input) {
    return new Correction.Changes(
        counts[input + LATE],
        counts[input + QUEUED],
        counts[input + INSERTED],
        counts[input + EVICTED],
        counts[input + DUPLICATES],
        counts[input + CONFLICTS],
        counts[input + SUPERSEDED],
        counts[input + REMOVED]);
  }
}
