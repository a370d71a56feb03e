package io.paylake.reconcile.job;

import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.AttemptTally;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.answer.Tally;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.reconcile.job.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Matches the records of one task's chunks, counts what changes, and writes the changed hours. */
final class CorrectionWriter implements AutoCloseable {
  private final BatchStage<CopyUntouchedRows.Rewritten> stage;
  private final Plan plan;
  private final OrderMatcher<ReconcileRecord> matcher;
  private final TableRewrite<Verdict> orders;
  private final TableRewrite<PaymentRow> payments;
  private final TableRewrite<PaymentRow> failedPayments;
  private final TableRewrite<MinuteMetrics> metrics;
  private final TableRewrite<AttemptMetrics> attemptMetrics;
  private final RowWriter<RejectRow> conflicts;
  private final DeletedRecords deleted;
  private final Map<List<?>, OrderSums> sums = new HashMap<>();
  private final Replacements replacements = new Replacements();
  private final Long2ObjectMap<HourFigures> figures = new Long2ObjectOpenHashMap<>();

  CorrectionWriter(BatchStage<CopyUntouchedRows.Rewritten> stage, DeletedRecords deleted) {
    this.deleted = deleted;
    this.stage = stage;
    this.plan = stage.plan;
    this.matcher = new OrderMatcher<>(plan.rules(), Comparator.comparing(ReconcileRecord::source));
    this.orders = new TableRewrite<>(stage, plan.orders().table());
    this.payments = new TableRewrite<>(stage, plan.payments().table());
    this.failedPayments = new TableRewrite<>(stage, plan.failedPayments().table());
    this.metrics = new TableRewrite<>(stage, plan.metrics().table());
    this.attemptMetrics = new TableRewrite<>(stage, plan.attemptMetrics().table());
    this.conflicts = plan.conflicts().table().newWriter();
  }

  /** Corrects a chunk, given a way to read the records of each of its parts. */
  void correct(Chunk chunk, IntFunction<PackedBuckets<ReconcileRecord>> readPart) {
    Range hours = chunk.hours();
    List<TableRewrite<?>> records = List.of(orders, payments, failedPayments);
    if (plan.run().rewritesAll()) {
      tables().forEach(table -> table.changeAll(hours));
    } else if (chunk.parts() > 1) {
      // The first part has to be written before it is known whether a later one changes anything.
      records.forEach(table -> table.changeAll(hours));
    }
    var tally = new Tally(plan.rules());
    var attempts = new AttemptTally();
    for (int part = 0; part < chunk.parts(); part++) {
      var rows = new NewRows(chunk);
      readPart.apply(part).drain(read -> matcher.match(rows.withoutDeleted(read), rows));
      rows.write(tally, attempts);
      if (chunk.parts() > 1) {
        records.forEach(TableRewrite::endFiles);
      }
    }
    List<MinuteMetrics> minutes = tally.finish();
    minutes.forEach(row -> addToSums(true, row));
    writeMetrics(metrics, plan.metrics(), minutes, hours, stored -> addToSums(false, stored));
    writeMetrics(attemptMetrics, plan.attemptMetrics(), attempts.take(), hours, stored -> {});
  }

  private List<TableRewrite<?>> tables() {
    return List.of(orders, payments, failedPayments, metrics, attemptMetrics);
  }

  private <T> void writeMetrics(
      TableRewrite<T> table,
      PinnedTable<T> before,
      List<T> rows,
      Range hours,
      Consumer<T> onStored) {
    Set<T> missing = new HashSet<>(rows);
    List<T> differing = new ArrayList<>();
    before.read(
        Selection.between(hours.start(), hours.end()),
        stored -> {
          onStored.accept(stored);
          if (!missing.remove(stored)) {
            differing.add(stored);
          }
        });
    differing.addAll(missing);
    for (T row : differing) {
      long minute = before.table().layout().time(row);
      table.changeAt(minute, hours);
      figuresAt(minute).addChange();
    }
    table.write(rows);
  }

  private void addToSums(boolean after, MinuteMetrics row) {
    if (plan.run().repairs()) {
      var added = OrderSums.of(after, row);
      sums.merge(added.key(), added, OrderSums::plus);
    }
  }

  private HourFigures figuresAt(long time) {
    return figures.computeIfAbsent(Times.hourOf(time), unused -> new HourFigures());
  }

  /** Ends the files, and reports them and the figures. */
  void finish() {
    tables().forEach(TableRewrite::finish);
    stage.reportAdded(plan.conflicts().table(), conflicts.complete());
    replacements.correctedFiles().forEach(stage::report);
    sums.values().forEach(stage::report);
    figures.forEach((hour, counts) -> stage.report(new TaskResult.JudgedHour(hour, counts)));
  }

  @Override
  public void close() {
    tables().forEach(TableRewrite::close);
    conflicts.close();
  }

  /** The rows of one part of a chunk. Records from the margins belong to another, and are left. */
  private final class NewRows implements OrderMatcher.Listener<ReconcileRecord> {
    private final Range hours;
    private final PackedBuckets<Verdict> orderRows;
    private final PackedBuckets<ReconcileRecord> paymentRows;

    NewRows(Chunk chunk) {
      this.hours = chunk.hours();
      this.orderRows = new PackedBuckets<>(VerdictCodec.INSTANCE, chunk.rowsPerPart() / 2);
      this.paymentRows = new PackedBuckets<>(ReconcileRecord.CODEC, chunk.rowsPerPart() / 2);
    }

    List<ReconcileRecord> withoutDeleted(List<ReconcileRecord> records) {
      if (!deleted.isEmpty()) {
        records.removeIf(this::takeIfDeleted);
      }
      return records;
    }

    private boolean takeIfDeleted(ReconcileRecord record) {
      long time = record.fact().time();
      boolean isDeleted = deleted.contains(record.fact());
      if (isDeleted && !record.isPredecessorOnly() && hours.contains(time)) {
        figuresAt(time).addRemoved(record);
        if (!record.source().isPending()) {
          tableOf(record).changeAt(time, hours);
        }
      }
      return isDeleted;
    }

    @Override
    public void onRepeat(ReconcileRecord record, OrderMatcher.Repeat kind) {
      Plan.Run run = plan.run();
      replacements.gaveWay(record);
      if (count(record, kind) && kind.isRejected() && !run.dry()) {
        conflicts.write(
            new RejectRow(Reject.conflict(record.fact()), run.startedAt(), run.id(), null));
      }
    }

    @Override
    public void onEarlierRepeat(ReconcileRecord predecessor, OrderMatcher.Repeat kind) {
      if (predecessor.source() == RecordSource.CONFLICT
          && hours.contains(predecessor.fact().time())) {
        figuresAt(predecessor.fact().time()).addRecurrence(predecessor, kind);
      }
    }

    @Override
    public void onOrder(ReconcileRecord record, Verdict judged) {
      if (!count(record, null)) {
        return;
      }
      long time = record.fact().time();
      Verdict before = replacements.rowBefore(record);
      // Its failed attempts were never kept, so that there is none says nothing.
      boolean staysUnknown =
          before != null
              && before.outcome() == null
              && judged.outcome() == Outcome.NOT_ATTEMPTED
              && !plan.run().attemptsReread().contains(time);
      Verdict verdict = staysUnknown ? judged.withOutcome(null) : judged;
      figuresAt(time).addVerdict(before, verdict);
      Verdict row =
          equalStored(record) != null && before != null
              ? before.withOrder(verdict.order())
              : before;
      if (row == null || !verdict.equals(row.withCorrectedBy(null))) {
        row = verdict.withCorrectedBy(plan.run().id());
        figuresAt(time).addChange();
        orders.changeAt(time, hours);
      }
      orderRows.add(row, time - hours.start(), hours.end() - hours.start());
    }

    @Override
    public void onPayment(ReconcileRecord record, @Nullable Order countsFor) {
      if (count(record, null)) {
        ReconcileRecord stored = equalStored(record);
        paymentRows.add(
            stored == null
                ? record
                : ReconcileRecord.of(stored.source(), record.fact(), stored.correctedBy()),
            record.fact().time() - hours.start(),
            hours.end() - hours.start());
      }
    }

    /** Returns the stored record that differs from this one only in its version, and so stays. */
    private @Nullable ReconcileRecord equalStored(ReconcileRecord record) {
      ReconcileRecord stored = replacements.stands(record);
      if (stored != null) {
        figuresAt(record.fact().time()).keepRow(record.fact().input());
      }
      return stored;
    }

    /** Counts a record if it is in the chunk's own hours, and returns whether it is. */
    private boolean count(ReconcileRecord record, OrderMatcher.@Nullable Repeat repeat) {
      long time = record.fact().time();
      if (hours.contains(time) && figuresAt(time).add(record, repeat)) {
        tableOf(record).changeAt(time, hours);
      }
      return hours.contains(time);
    }

    private TableRewrite<?> tableOf(ReconcileRecord record) {
      return switch (record.fact().input()) {
        case ORDERS -> orders;
        case PAYMENTS -> record.fact().failed() ? failedPayments : payments;
      };
    }

    void write(Tally tally, AttemptTally attempts) {
      orderRows.drain(
          rows -> {
            rows.forEach(tally::add);
            orders.write(rows);
          });
      paymentRows.drain(
          records -> {
            List<PaymentRow> succeeded = new ArrayList<>(records.size());
            List<PaymentRow> failed = new ArrayList<>();
            for (ReconcileRecord record : records) {
              PaymentRow row = paymentRow(record);
              attempts.add(row.payment());
              (row.payment().failed() ? failed : succeeded).add(row);
            }
            payments.write(succeeded);
            failedPayments.write(failed);
          });
    }

    private PaymentRow paymentRow(ReconcileRecord record) {
      String run = record.source().isPending() ? plan.run().id() : record.correctedBy();
      return new PaymentRow((Payment) record.fact(), run);
    }
  }
}
