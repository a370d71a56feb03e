package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Repeats;
import io.paylake.common.answer.Rules;
import io.paylake.reconcile.job.Entry.Fate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Judges records together with all others of their order ids. */
final class Ledger {
  private static final Comparator<Entry> BY_SOURCE = Comparator.comparing(entry -> entry.source);

  private Ledger() {}

  /** Gives each record its fate and each standing order its verdict. */
  static void judge(List<Entry> entries, Rules rules) {
    List<Entry> placed = new ArrayList<>();
    List<Entry> paid = new ArrayList<>();
    List<Payment> standing = new ArrayList<>();
    for (Entry first : linkById(entries)) {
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
  }

  /** Returns the first entry of each order id, which leads to the others. */
  private static List<Entry> linkById(List<Entry> entries) {
    Map<String, Entry> firstById = new HashMap<>(2 * entries.size());
    List<Entry> firsts = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      Entry first = firstById.putIfAbsent(entry.fact.orderId(), entry);
      if (first == null) {
        firsts.add(entry);
      } else {
        entry.next = first.next;
        first.next = entry;
      }
    }
    return firsts;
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
