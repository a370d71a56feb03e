package io.paylake.reconcile.job;

import io.paylake.common.Order;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.reconcile.job.Entry.Fate;
import io.paylake.reconcile.plan.Plan;
import io.paylake.warehouse.table.Correction;

/** Counts what a run does to one hour. */
public final class HourFigures {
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

  /** Counts a stored or pending record, and returns whether it changes its table. */
  boolean add(Entry entry) {
    int input = entry.fact instanceof Order ? ORDERS : PAYMENTS;
    boolean stands = entry.fate == Fate.ORIGINAL;
    boolean pending = entry.source.isPending();
    if (pending) {
      counts[input + (entry.source == Source.LATE ? LATE : QUEUED)]++;
    }
    if (pending == stands) {
      counts[input + (stands ? INSERTED : EVICTED)]++;
    }
    if (!stands) {
      counts[input + (entry.fate == Fate.DUPLICATE ? DUPLICATES : CONFLICTS)]++;
    }
    if (entry.before != null) {
      counts[ORDERS_BEFORE]++;
      counts[PAID_BEFORE] += entry.before.paidInTime() ? 1 : 0;
    }
    if (entry.after != null) {
      counts[ORDERS_AFTER]++;
      counts[PAID_AFTER] += entry.after.paidInTime() ? 1 : 0;
      if (entry.before != null && entry.before.paidInTime() != entry.after.paidInTime()) {
        counts[VERDICTS_CHANGED]++;
      }
    }
    boolean changesTable = pending == stands || entry.isRejudged();
    counts[CHANGES] += changesTable || pending ? 1 : 0;
    return changesTable;
  }

  void addChange() {
    counts[CHANGES]++;
  }

  /** Returns whether a row changed or a late record was applied. */
  public boolean changed() {
    return counts[CHANGES] > 0;
  }

  public Correction toRow(Plan.Run run, long hour, boolean cleared) {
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
