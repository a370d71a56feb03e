package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Repeats;
import io.paylake.common.answer.Rules;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of one stretch of time, in memory, linked by order id so that they can be judged. */
final class Ledger {
  private static final Comparator<Entry> BY_SOURCE = Comparator.comparing(entry -> entry.source);

  /** What a record turned out to be. */
  enum Fate {
    ORIGINAL,
    DUPLICATE,
    CONFLICT
  }

  /** One record. */
  static final class Entry {
    final Fact fact;
    final long time;
    final Source source;

    /** For a stored order, its stored row. */
    @Nullable Verdict before;

    /** For a stored payment, the run that inserted it. */
    @Nullable String correctedBy;

    Fate fate = Fate.ORIGINAL;

    /** For an order that stands, its verdict. */
    @Nullable Verdict after;

    private @Nullable Entry next;

    private Entry(Fact fact, Source source) {
      this.fact = fact;
      this.time = fact.time();
      this.source = source;
    }

    /** Returns whether the record is, or is about to be, part of the answer or of its repeats. */
    boolean isCandidate() {
      return source == Source.STORED || source.isPending();
    }

    /** Returns whether this is a standing order whose row is new or differs from the stored one. */
    @SuppressWarnings("ReferenceEquality") // An unchanged verdict is the stored object itself.
    boolean isRejudged() {
      return after != null && after != before;
    }
  }

  private final Map<String, Entry> firstById;
  private final List<Entry> firsts = new ArrayList<>();
  private final List<Entry> orders = new ArrayList<>();
  private final List<Entry> payments = new ArrayList<>();

  Ledger(int expectedIds) {
    firstById = new Object2ObjectOpenHashMap<>(expectedIds);
  }

  Entry add(Source source, Fact fact) {
    var entry = new Entry(fact, source);
    (fact instanceof Order ? orders : payments).add(entry);
    Entry first = firstById.putIfAbsent(fact.orderId(), entry);
    if (first == null) {
      firsts.add(entry);
    } else {
      entry.next = first.next;
      first.next = entry;
    }
    return entry;
  }

  /** Gives each record its fate and each standing order its verdict, and sorts them by time. */
  void judge(Rules rules) {
    List<Entry> placed = new ArrayList<>();
    List<Entry> paid = new ArrayList<>();
    List<Payment> standing = new ArrayList<>();
    for (Entry first : firsts) {
      placed.clear();
      paid.clear();
      standing.clear();
      for (Entry entry = first; entry != null; entry = entry.next) {
        (entry.fact instanceof Order ? placed : paid).add(entry);
      }
      markRepeats(placed, rules);
      markRepeats(paid, rules);
      for (Entry entry : paid) {
        if (entry.fate == Fate.ORIGINAL && entry.isCandidate()) {
          standing.add((Payment) entry.fact);
        }
      }
      for (Entry entry : placed) {
        if (entry.fate == Fate.ORIGINAL && entry.isCandidate()) {
          Verdict verdict = rules.judge((Order) entry.fact, standing);
          boolean same = entry.before != null && verdict.equals(entry.before.withCorrectedBy(null));
          entry.after = same ? entry.before : verdict;
        }
      }
    }
    orders.sort((left, right) -> Long.compare(left.time, right.time));
    payments.sort((left, right) -> Long.compare(left.time, right.time));
  }

  List<Entry> orders() {
    return orders;
  }

  List<Entry> payments() {
    return payments;
  }

  private static void markRepeats(List<Entry> entries, Rules rules) {
    if (entries.size() < 2) {
      return;
    }
    entries.sort(BY_SOURCE);
    IdentityHashMap<Fact, Entry> byFact = new IdentityHashMap<>(entries.size());
    entries.forEach(entry -> byFact.put(entry.fact, entry));
    List<Fact> facts = entries.stream().map(entry -> entry.fact).toList();
    Repeats<Fact> repeats = Repeats.among(facts, rules.horizonMillis());
    repeats.duplicates().stream().map(byFact::get).forEach(entry -> entry.fate = Fate.DUPLICATE);
    repeats.conflicts().stream().map(byFact::get).forEach(entry -> entry.fate = Fate.CONFLICT);
  }
}
