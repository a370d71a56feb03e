package io.paylake.join.interval;

import io.paylake.common.Counts;
import io.paylake.common.Counts.Fate;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Payment;
import io.paylake.common.PerInput;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.join.commit.TableRows;
import org.jspecify.annotations.Nullable;

/** Collects the rows that the join decides on, and counts each record as it leaves. */
final class JoinOutput {

  private final PerInput<Counters> counters = PerInput.of(input -> new Counters());
  private TableRows rows = TableRows.empty();

  /** Counts a record that came from no source. */
  void read(Input input) {
    counters.get(input).read++;
  }

  void enteredState(Input input) {
    counters.get(input).open++;
  }

  void leftState(Input input) {
    counters.get(input).open--;
  }

  void store(Verdict verdict) {
    count(verdict.order(), Fate.STORED);
    rows.orders().add(verdict);
  }

  void store(Payment payment) {
    count(payment, Fate.STORED);
    rows.payments().add(payment);
  }

  void late(Fact fact, LateArrival arrival) {
    count(fact, Fate.LATE);
    rows.late()
        .add(new LateRecord(fact, LateRecord.Origin.LATE, arrival.watermark(), arrival.position()));
  }

  /** Leaves an update for reconcile. The state keeps no position of one that came on time. */
  void defer(Fact fact, @Nullable LateArrival arrival) {
    count(fact, Fate.DEFERRED);
    LateArrival known =
        arrival == null ? new LateArrival(Times.NONE, SourcePosition.UNKNOWN) : arrival;
    rows.late()
        .add(new LateRecord(fact, LateRecord.Origin.UPDATE, known.watermark(), known.position()));
  }

  void repeat(Fact fact, OrderMatcher.Repeat kind) {
    count(
        fact,
        switch (kind) {
          case DUPLICATE -> Fate.DUPLICATE;
          case SUPERSEDED -> Fate.SUPERSEDED;
          case CONFLICT, RECURRENCE -> Fate.REJECTED;
        });
    if (kind.isRejected()) {
      rows.rejects().add(Reject.conflict(fact));
    }
  }

  void stray(Fact fact, @Nullable SourcePosition position) {
    count(fact, Fate.REJECTED);
    rows.rejects().add(Reject.strayTime(fact, position));
  }

  private void count(Fact fact, Fate fate) {
    counters.get(fact.input()).fates.add(fate, 1);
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
    Counts counts = counted.fates.take(counted.read).withOpen(counted.open);
    counted.read = 0;
    return counts;
  }

  private static final class Counters {
    final Counts.Counter fates = new Counts.Counter();
    long open;
    long read;
  }
}
