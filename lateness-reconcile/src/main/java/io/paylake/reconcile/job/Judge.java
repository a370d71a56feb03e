package io.paylake.reconcile.job;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Reject;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.Tally;
import io.paylake.common.codec.VerdictCodec;
import io.paylake.reconcile.job.Entry.Fate;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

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
      judge(chunk, part, tally);
      if (chunk.parts() > 1) {
        orders.endFiles();
        payments.endFiles();
      }
    }
    writeMetrics(tally.finish(), chunk.hours());
  }

  private void judge(Chunk chunk, int part, Tally tally) {
    Range hours = chunk.hours();
    long length = hours.end() - hours.start();
    var verdicts = new Piles<>(VerdictCodec.INSTANCE, chunk.rowsPerPart() / 2);
    var paid = new Piles<>(Entry.CODEC, chunk.rowsPerPart() / 2);
    read(chunk, part)
        .drain(
            entries -> {
              Ledger.judge(entries, plan.rules());
              for (Entry entry : entries) {
                if (!account(entry, hours)) {
                  continue;
                }
                long place = entry.fact.time() - hours.start();
                if (entry.fact instanceof Order) {
                  verdicts.add(orderRow(entry), place, length);
                } else {
                  paid.add(entry, place, length);
                }
              }
            });
    verdicts.drain(
        rows -> {
          rows.forEach(tally::add);
          orders.write(rows);
        });
    paid.drain(entries -> payments.write(entries.stream().map(this::paymentRow).toList()));
  }

  /** Returns all that bears on one part of a chunk, piled by order id. */
  private Piles<Entry> read(Chunk chunk, int part) {
    Range hours = chunk.hours();
    Range margins = plan.reach().readFor(Input.PAYMENTS, hours);
    var piles = new Piles<>(Entry.CODEC, chunk.rowsPerPart());
    Consumer<Entry> keep =
        entry -> {
          long place = chunk.placeOf(entry.fact.orderId());
          if (place / Chunk.PLACES_IN_PART == part) {
            piles.add(entry, place % Chunk.PLACES_IN_PART, Chunk.PLACES_IN_PART);
          }
        };
    plan.orders()
        .read(Selection.between(hours.start(), hours.end()), row -> keep.accept(new Entry(row)));
    plan.payments()
        .read(
            Selection.between(margins.start(), margins.end()),
            row -> keep.accept(new Entry(Source.STORED, row.payment(), row.correctedBy())));
    routed.forEach(
        margins,
        (source, fact) -> {
          if (readRange(fact, hours).contains(fact.time())) {
            keep.accept(new Entry(source, fact, null));
          }
        });
    predecessors.forEach(
        hours,
        (source, fact) -> {
          if (fact.time() < readRange(fact, hours).start()) {
            keep.accept(new Entry(source, fact, null));
          }
        });
    return piles;
  }

  private Range readRange(Fact fact, Range hours) {
    return reach.readFor(fact.input(), hours);
  }

  /** Accounts for a record if it is in a chunk's own hours, and returns whether it is a row. */
  private boolean account(Entry entry, Range hours) {
    long time = entry.fact.time();
    if (!entry.isCandidate() || !hours.contains(time)) {
      return false;
    }
    if (figuresAt(time).add(entry)) {
      (entry.fact instanceof Order ? orders : payments).changeAt(time, hours);
    }
    if (entry.fate == Fate.CONFLICT && !plan.run().dry()) {
      Plan.Run run = plan.run();
      conflicts.write(new RejectRow(Reject.conflict(entry.fact), run.startedAt(), run.id(), null));
    }
    return entry.fate == Fate.ORIGINAL;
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
