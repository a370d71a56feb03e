package io.paylake.reconcile.job;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Tally;
import io.paylake.reconcile.job.Ledger.Entry;
import io.paylake.reconcile.job.Ledger.Fate;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.Plan;
import io.paylake.reconcile.plan.Reach;
import io.paylake.reconcile.plan.TimeRanges;
import io.paylake.reconcile.plan.TimeRanges.Range;
import io.paylake.warehouse.RowWriter;
import io.paylake.warehouse.parquet.Selection;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Computes the answer for one slice, a chunk at a time, and writes what differs from the tables.
 */
final class Judge implements AutoCloseable {
  private final Plan plan;
  private final Reach reach;
  private final Mail mail;
  private final Routed routed;
  private final Routed predecessors;
  private final Rewrite<Verdict> orders;
  private final Rewrite<PaymentRow> payments;
  private final Rewrite<MinuteMetrics> metrics;
  private final RowWriter<RejectRow> conflicts;
  private final Long2ObjectMap<HourFigures> figures = new Long2ObjectOpenHashMap<>();

  private Judge(Plan plan, Mail mail) {
    this.plan = plan;
    this.reach = plan.reach();
    this.mail = mail;
    this.routed = new Routed(mail, Kind.RECORDS);
    this.predecessors = new Routed(mail, Kind.PREDECESSORS);
    this.orders = new Rewrite<>(plan, plan.orders().table(), mail);
    this.payments = new Rewrite<>(plan, plan.payments().table(), mail);
    this.metrics = new Rewrite<>(plan, plan.metrics().table(), mail);
    this.conflicts = plan.conflicts().table().newWriter();
  }

  static void run(Plan plan, int slice, Mail mail) {
    try (var judge = new Judge(plan, mail)) {
      var hours = new TimeRanges();
      plan.slices().hours(slice).hours().filter(plan.due()::contains).forEach(hours::addHourOf);
      judge.predecessors.counts().keySet().forEach(hours::addHourOf);
      for (Range range : hours.ranges()) {
        Chunk.cut(plan, range, judge.routed).forEach(judge::judge);
      }
      judge.finish();
    }
  }

  private void judge(Chunk chunk) {
    if (chunk.parts() > 1) {
      // The first part has to be written before it is known whether a later one changes anything.
      orders.changeAll(chunk.hours());
      payments.changeAll(chunk.hours());
    }
    var tally = new Tally(plan.rules());
    for (int part = 0; part < chunk.parts(); part++) {
      Ledger ledger = read(chunk, part);
      ledger.judge(plan.rules());
      List<Verdict> verdicts =
          standing(ledger.orders(), chunk.hours(), orders).stream().map(this::orderRow).toList();
      verdicts.forEach(tally::add);
      orders.write(verdicts);
      payments.write(
          standing(ledger.payments(), chunk.hours(), payments).stream()
              .map(this::paymentRow)
              .toList());
      if (chunk.parts() > 1) {
        orders.endFiles();
        payments.endFiles();
      }
    }
    writeMetrics(tally.finish(), chunk.hours());
  }

  private Ledger read(Chunk chunk, int part) {
    Range hours = chunk.hours();
    Range margins = plan.reach().readFor(Input.PAYMENTS, hours);
    var ledger = new Ledger(chunk.rowsPerPart());
    plan.orders()
        .read(
            Selection.between(hours.start(), hours.end()),
            row -> {
              if (chunk.isInPart(row.order().orderId(), part)) {
                ledger.add(Source.STORED, row.order()).before = row;
              }
            });
    plan.payments()
        .read(
            Selection.between(margins.start(), margins.end()),
            row -> {
              if (chunk.isInPart(row.payment().orderId(), part)) {
                ledger.add(Source.STORED, row.payment()).correctedBy = row.correctedBy();
              }
            });
    routed.forEach(
        margins,
        (source, fact) -> {
          if (readRange(fact, hours).contains(fact.time())
              && chunk.isInPart(fact.orderId(), part)) {
            ledger.add(source, fact);
          }
        });
    predecessors.forEach(
        hours,
        (source, fact) -> {
          if (fact.time() < readRange(fact, hours).start()
              && chunk.isInPart(fact.orderId(), part)) {
            ledger.add(source, fact);
          }
        });
    return ledger;
  }

  private Range readRange(Fact fact, Range hours) {
    return reach.readFor(fact.input(), hours);
  }

  /** Accounts for the records in a chunk's own hours, and returns those that stand. */
  private List<Entry> standing(List<Entry> entries, Range hours, Rewrite<?> table) {
    List<Entry> standing = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      if (entry.isCandidate() && hours.contains(entry.time)) {
        if (figuresAt(entry.time).add(entry)) {
          table.changeAt(entry.time, hours);
        }
        if (entry.fate == Fate.ORIGINAL) {
          standing.add(entry);
        } else if (entry.fate == Fate.CONFLICT && !plan.run().dry()) {
          Plan.Run run = plan.run();
          conflicts.write(
              new RejectRow(Reject.conflict(entry.fact), run.startedAt(), run.id(), null));
        }
      }
    }
    return standing;
  }

  private Verdict orderRow(Entry entry) {
    Verdict verdict = requireNonNull(entry.after);
    return entry.isRejudged() ? verdict.withCorrectedBy(plan.run().id()) : verdict;
  }

  private PaymentRow paymentRow(Entry entry) {
    String run = entry.source.isPending() ? plan.run().id() : entry.correctedBy;
    return new PaymentRow((Payment) entry.fact, run);
  }

  private void writeMetrics(List<MinuteMetrics> rows, Range hours) {
    Set<MinuteMetrics> missing = new HashSet<>(rows);
    List<MinuteMetrics> differing = new ArrayList<>();
    plan.metrics()
        .read(
            Selection.between(hours.start(), hours.end()),
            stored -> {
              if (!missing.remove(stored)) {
                differing.add(stored);
              }
            });
    differing.addAll(missing);
    for (MinuteMetrics row : differing) {
      metrics.changeAt(row.group().minute(), hours);
      figuresAt(row.group().minute()).addChange();
    }
    rows.sort(Comparator.comparingLong(row -> row.group().minute()));
    metrics.write(rows);
  }

  private HourFigures figuresAt(long time) {
    return figures.computeIfAbsent(Times.hourOf(time), unused -> new HourFigures());
  }

  private void finish() {
    List.of(orders, payments, metrics).forEach(Rewrite::finish);
    Outcome.sendAdded(plan.conflicts().table(), conflicts.complete(), mail);
    figures.forEach((hour, counts) -> Outcome.sendFigures(hour, counts, mail));
  }

  @Override
  public void close() {
    List.of(orders, payments, metrics).forEach(Rewrite::close);
    conflicts.close();
  }
}
