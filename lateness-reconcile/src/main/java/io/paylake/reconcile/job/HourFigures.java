package io.paylake.reconcile.job;

import io.paylake.common.Input;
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
  private static final int ORDERS = 0;
  private static final int PAYMENTS = 6;
  private static final int VERDICTS_CHANGED = 12;
  private static final int ORDERS_BEFORE = 13;
  private static final int PAID_BEFORE = 14;
  private static final int ORDERS_AFTER = 15;
  private static final int PAID_AFTER = 16;
  private static final int CHANGES = 17;

  private final long[] counts = new long[CHANGES + 1];

  /**
   * Counts a stored or pending record, and returns whether it enters or leaves its table.
   *
   * @param repeat what kind of repeat it is, or null if it stands
   */
  boolean add(ReconcileRecord record, OrderMatcher.@Nullable Repeat repeat) {
    int input = offsetOf(record.fact().input());
    boolean stands = repeat == null;
    boolean pending = record.source().isPending();
    if (pending) {
      counts[input + (record.source() == RecordSource.LATE ? LATE : QUEUED)]++;
    }
    if (pending == stands) {
      counts[input + (stands ? INSERTED : EVICTED)]++;
    }
    if (!stands) {
      counts[input + (repeat == OrderMatcher.Repeat.DUPLICATE ? DUPLICATES : CONFLICTS)]++;
    }
    if (record.before() != null) {
      counts[ORDERS_BEFORE]++;
      counts[PAID_BEFORE] += record.before().paidInTime() ? 1 : 0;
    }
    counts[CHANGES] += pending || !stands ? 1 : 0;
    return pending == stands;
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

  Correction toRow(Plan.Run run, long hour, boolean cleared) {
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
        cleared);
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
        counts[input + CONFLICTS]);
  }
}
