package io.paylake.join.interval;

import io.paylake.common.Counts;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Payment;
import io.paylake.common.PerInput;
import io.paylake.common.Reject;
import io.paylake.common.Verdict;
import io.paylake.join.commit.TableRows;

/** Collects the rows that the join decides on, and counts each record as it leaves. */
final class JoinOutput {
  private final PerInput<Counters> counters = PerInput.of(input -> new Counters());
  private TableRows rows = TableRows.empty();

  void enteredState(Input input) {
    counters.get(input).open++;
  }

  void leftState(Input input) {
    counters.get(input).open--;
  }

  void store(Verdict verdict) {
    counters.get(Input.ORDERS).stored++;
    rows.orders().add(verdict);
  }

  void store(Payment payment) {
    counters.get(Input.PAYMENTS).stored++;
    rows.payments().add(payment);
  }

  void late(Fact fact, LateArrival arrival) {
    counters.get(fact.input()).late++;
    rows.late()
        .add(new LateRecord(fact, LateRecord.Origin.LATE, arrival.watermark(), arrival.position()));
  }

  void duplicate(Fact fact) {
    counters.get(fact.input()).duplicates++;
  }

  void conflict(Fact fact) {
    counters.get(fact.input()).rejected++;
    rows.rejects().add(Reject.conflict(fact));
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  TableRows takeRows() {
    TableRows taken = rows;
    rows = TableRows.empty();
    return taken;
  }

  long open(Input input) {
    return counters.get(input).open;
  }

  /** Returns the counts since the last call, and the records that are open now. */
  Counts takeCounts(Input input) {
    Counters counted = counters.get(input);
    var counts =
        new Counts(
            0, counted.stored, counted.late, counted.duplicates, 0, counted.rejected, counted.open);
    counted.stored = 0;
    counted.late = 0;
    counted.duplicates = 0;
    counted.rejected = 0;
    return counts;
  }

  private static final class Counters {
    long stored;
    long late;
    long duplicates;
    long rejected;
    long open;
  }
}
