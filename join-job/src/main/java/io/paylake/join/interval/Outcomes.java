package io.paylake.join.interval;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Verdict;
import io.paylake.join.flow.Rows;

/** Collects the rows that the join decides on, and counts each record where it meets its fate. */
final class Outcomes {
  private final Fates orders = new Fates();
  private final Fates payments = new Fates();
  private Rows rows = Rows.empty();

  void opened(boolean payment) {
    (payment ? payments : orders).open++;
  }

  void takenFromState(boolean payment) {
    (payment ? payments : orders).open--;
  }

  void store(Verdict verdict) {
    orders.stored++;
    rows.orders().add(verdict);
  }

  void store(Payment payment) {
    payments.stored++;
    rows.payments().add(payment);
  }

  void late(Fact fact, Arrival arrival) {
    of(fact.input()).late++;
    rows.late()
        .add(new LateRecord(fact, LateRecord.Origin.LATE, arrival.watermark(), arrival.position()));
  }

  void duplicate(Fact fact) {
    of(fact.input()).duplicates++;
  }

  void conflict(Fact fact) {
    of(fact.input()).rejected++;
    rows.rejects().add(Reject.conflict(fact));
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  Rows takeRows() {
    Rows taken = rows;
    rows = Rows.empty();
    return taken;
  }

  long open(Input input) {
    return of(input).open;
  }

  /** Returns the fates since the last call, and the records that are open now. */
  Counts takeCounts(Input input) {
    Fates fates = of(input);
    var counts =
        new Counts(0, fates.stored, fates.late, fates.duplicates, 0, fates.rejected, fates.open);
    fates.stored = 0;
    fates.late = 0;
    fates.duplicates = 0;
    fates.rejected = 0;
    return counts;
  }

  private Fates of(Input input) {
    return input == Input.ORDERS ? orders : payments;
  }

  private static final class Fates {
    long stored;
    long late;
    long duplicates;
    long rejected;
    long open;
  }
}
