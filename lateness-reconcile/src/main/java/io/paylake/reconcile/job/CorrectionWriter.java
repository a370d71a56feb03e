package io.paylake.reconcile.job;

import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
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
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Matches the records of one task's chunks, counts what changes, and writes the changed hours. */
final class CorrectionWriter implements AutoCloseable {
  private final BatchStage<CopyUntouchedRows.Rewritten> stage;
  private final Plan plan;
  private final OrderMatcher<ReconcileRecord> matcher;
  private final TableRewrite<Verdict> orders;
  private final TableRewrite<PaymentRow> payments;
  private final TableRewrite<MinuteMetrics> metrics;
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
    this.metrics = new TableRewrite<>(stage, plan.metrics().table());
    this.conflicts = plan.conflicts().table().newWriter();
  }

  /** Corrects a chunk, given a way to read the records of each of its parts. */
  void correct(Chunk chunk, IntFunction<PackedBuckets<ReconcileRecord>> readPart) {
    if (plan.run().rewritesAll()) {
      metrics.changeAll(chunk.hours());
    }
    if (chunk.parts() > 1 || plan.run().rewritesAll()) {
      // The first part has to be written before it is known whether a later one changes anything.
      orders.changeAll(chunk.hours());
      payments.changeAll(chunk.hours());
    }
    var tally = new Tally(plan.rules());
    for (int part = 0; part < chunk.parts(); part++) {
      var rows = new NewRows(chunk);
      readPart.apply(part).drain(records -> matcher.match(rows.withoutDeleted(records), rows));
      rows.write(tally);
      if (chunk.parts() > 1) {
        orders.endFiles();
        payments.endFiles();
      }
    }
    writeMetrics(tally.finish(), chunk.hours());
  }

  private void writeMetrics(List<MinuteMetrics> rows, Range hours) {
    Set<MinuteMetrics> missing = new HashSet<>(rows);
    List<MinuteMetrics> differing = new ArrayList<>();
    plan.metrics()
        .read(
            Selection.between(hours.start(), hours.end()),
            stored -> {
              addToSums(false, stored);
              if (!missing.remove(stored)) {
                differing.add(stored);
              }
            });
    differing.addAll(missing);
    for (MinuteMetrics row : differing) {
      metrics.changeAt(row.group().minute(), hours);
      figuresAt(row.group().minute()).addChange();
    }
    rows.forEach(row -> addToSums(true, row));
    metrics.write(rows);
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
    List.of(orders, payments, metrics).forEach(TableRewrite::finish);
    stage.reportAdded(plan.conflicts().table(), conflicts.complete());
    replacements.correctedFiles().forEach(stage::report);
    sums.values().forEach(stage::report);
    figures.forEach((hour, counts) -> stage.report(new TaskResult.JudgedHour(hour, counts)));
  }

  @Override
  public void close() {
    List.of(orders, payments, metrics).forEach(TableRewrite::close);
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
    public void onOrder(ReconcileRecord record, Verdict verdict) {
      if (!count(record, null)) {
        return;
      }
      long time = record.fact().time();
      Verdict before = replacements.rowBefore(record);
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
        case PAYMENTS -> payments;
      };
    }

    void write(Tally tally) {
      orderRows.drain(
          rows -> {
            rows.forEach(tally::add);
            orders.write(rows);
          });
      paymentRows.drain(records -> payments.write(records.stream().map(this::paymentRow).toList()));
    }

    private PaymentRow paymentRow(ReconcileRecord record) {
      String run = record.source().isPending() ? plan.run().id() : record.correctedBy();
      return new PaymentRow((Payment) record.fact(), run);
    }
  }
}
