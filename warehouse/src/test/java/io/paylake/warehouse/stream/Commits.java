package io.paylake.warehouse.stream;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;

import io.paylake.common.Counts;
import io.paylake.common.FlaggedTime;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.Progress;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Prepares commits that each add one row to every data table. */
final class Commits {
  static final FlaggedTime GAP = new FlaggedTime(FlaggedTime.Flag.GAP, at("10:10"), at("10:20"));

  private Commits() {}

  /** The first has an order at 09:00 and seals up to 11:00; each further one is two hours on. */
  static StreamCommit prepare(Warehouse warehouse, long sequence) {
    long time = at("07:00") + 2 * sequence * Times.HOUR;
    Order order = order("o" + sequence, time);
    Verdict verdict = Rules.DEFAULT.judge(order, List.of());
    var tally = new Tally(Rules.DEFAULT);
    tally.add(verdict);
    tally.countUsers();
    var attempts = new AttemptTally();
    attempts.add(payment("other", time));
    var position = new SourcePosition("orders-0", sequence, Times.NONE);
    var late = new LateRecord(order, LateRecord.Origin.LATE, time, position);
    return new StreamCommit(
        new CommitMark(1, sequence, sequence, UUID.randomUUID().toString()),
        List.of(
            stage(warehouse.orders(), verdict),
            stage(warehouse.payments(), new PaymentRow(payment("other", time), null)),
            stage(
                warehouse.failedPayments(),
                new PaymentRow(payment("other", time).asFailed("declined"), null)),
            stage(warehouse.metrics(), tally.finish().get(0)),
            stage(warehouse.attemptMetrics(), attempts.take().get(0)),
            stage(warehouse.lateRecords(), new LateRow(late, time, null)),
            stage(warehouse.rejects(), RejectRow.ofStream(Reject.conflict(order), time))),
        List.of(
            progress(Input.ORDERS, new Counts(3 * sequence, sequence, sequence, 0, 0, sequence, 0)),
            progress(Input.PAYMENTS, new Counts(2 * sequence, 2 * sequence, 0, 0, 0, 0, 0))),
        time + 2 * Times.HOUR,
        at("09:00"),
        List.of(GAP));
  }

  private static <T> StagedFiles stage(TypedTable<T> table, T row) {
    return new StagedFiles(table.name(), table.toBytes(table.write(List.of(row))));
  }

  private static Progress progress(Input input, Counts counts) {
    return new Progress(
        input, counts, Times.NONE, Times.NONE, List.of(), Map.of(), Map.of(), Map.of());
  }
}
