package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.OrderMatcher.Repeat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the originals from the repeats among the records of one order id and one input.
 *
 * <p>A record is a repeat when any other of its identity, even a conflict, comes before it in the
 * {@link Precedence} and is near enough. More records can therefore turn an original into a repeat,
 * but never the reverse.
 */
final class Repeats<R extends OrderMatcher.Item> {

  private static final Comparator<Fact> IDENTITY = Repeats::compareIdentities;
  private static final Comparator<Fact> CONTENT =
      Comparator.comparingLong(Fact::time).thenComparing(Precedence.VALUES);

  private final Precedence precedence;
  private final Comparator<R> order;

  Repeats(Rules rules, Comparator<R> amongEqual) {
    this.precedence = new Precedence(rules);
    this.order =
        Comparator.<R, Fact>comparing(R::fact, IDENTITY.thenComparing(precedence::compareVersions))
            // A conflict has lost by its values once. An erased user id must not make it win.
            .thenComparing(R::isPredecessorOnly)
            .thenComparing(R::fact, Precedence.VALUES)
            .thenComparing(amongEqual);
  }

  /** Takes the repeats out of a list, and hands each over with its kind. */
  void remove(List<R> records, BiConsumer<R, Repeat> onRepeat) {
    if (records.size() <= 1) {
      return;
    }
    records.sort(order);
    List<R> originals = new ArrayList<>(2);
    for (int start = 0, end = 1; start < records.size(); start = end++) {
      while (end < records.size()
          && IDENTITY.compare(records.get(start).fact(), records.get(end).fact()) == 0) {
        end++;
      }
      if (end - start == 1) {
        originals.add(records.get(start));
      } else {
        sift(records.subList(start, end), originals, onRepeat);
      }
    }
    removeCorrected(originals, onRepeat);
    records.clear();
    records.addAll(originals);
  }

  /** Goes through the records of one identity, in their order of precedence. */
  private void sift(List<R> copies, List<R> originals, BiConsumer<R, Repeat> onRepeat) {
    var seen = new TreeSet<Fact>(CONTENT);
    var rejectedBefore = new TreeSet<Fact>(CONTENT);
    var firstByTime = new TreeMap<Long, Fact>();
    Map<@Nullable String, Fact> firstByCode = new HashMap<>();
    copies.stream().filter(R::isPredecessorOnly).forEach(each -> rejectedBefore.add(each.fact()));
    for (R record : copies) {
      Fact fact = record.fact();
      Fact rival =
          fact.failed()
              ? rivalOf((Payment) fact, firstByTime, firstByCode)
              : nearest(firstByTime, fact.time());
      boolean copy =
          !seen.add(fact) || (!record.isPredecessorOnly() && rejectedBefore.contains(fact));
      if (rival == null || !precedence.isRepeat(fact, rival)) {
        originals.add(record);
      } else {
        onRepeat.accept(record, copy ? Repeat.DUPLICATE : kindOf(fact, rival));
      }
      firstByTime.putIfAbsent(fact.time(), fact);
      if (fact.failed()) {
        firstByCode.putIfAbsent(((Payment) fact).failureCode(), fact);
      }
    }
  }

  /** Returns an earlier failure that a failed attempt repeats, if there is one. */
  private @Nullable Fact rivalOf(
      Payment failed, NavigableMap<Long, Fact> byTime, Map<@Nullable String, Fact> byCode) {
    long time = failed.time();
    Map.Entry<Long, Fact> next = byTime.ceilingEntry(time);
    return Stream.of(
            next == null ? null : next.getValue(),
            byTime.get(time - time % Times.SECOND),
            byCode.get(failed.failureCode()),
            byCode.get(null))
        .filter(earlier -> earlier != null && precedence.isRepeat(failed, earlier))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Fact nearest(NavigableMap<Long, Fact> byTime, long time) {
    Map.Entry<Long, Fact> before = byTime.floorEntry(time);
    Map.Entry<Long, Fact> after = byTime.higherEntry(time);
    if (before == null || after == null) {
      return before != null ? before.getValue() : after != null ? after.getValue() : null;
    }
    return (time - before.getKey() <= after.getKey() - time ? before : after).getValue();
  }

  /** Tells a version that gave way from a record that contradicts another. */
  private static Repeat kindOf(Fact repeat, Fact rival) {
    Version own = repeat.version();
    Version other = rival.version();
    boolean versions = !own.isPlain() || !other.isPlain();
    long gap = Math.abs(repeat.time() - rival.time());
    if (gap == 0 || (repeat instanceof Order && gap < Times.SECOND)) {
      return versions || other.file().number() > own.file().number()
          ? Repeat.SUPERSEDED
          : Repeat.CONFLICT;
    }
    // At another time, only a later change is the same order. Anything else may be another shop's.
    boolean laterChange =
        own.changedAt() != Times.NONE
            && own.changedAt() != repeat.time()
            && (own.kind() == Version.Kind.UPDATE || own.kind() == Version.Kind.TRANSITION);
    return (repeat instanceof Order ? laterChange : versions)
        ? Repeat.SUPERSEDED
        : Repeat.RECURRENCE;
  }

  /**
   * A file's newer state replaces its payments that have no id by their time, whatever the amount.
   */
  private void removeCorrected(List<R> originals, BiConsumer<R, Repeat> onRepeat) {
    record Place(int file, long time, boolean failed) {}
    if (originals.size() <= 1) {
      return;
    }
    Map<Place, Integer> newest = new HashMap<>();
    Function<Fact, Place> placeOf =
        fact -> new Place(fact.version().file().file(), fact.time(), fact.failed());
    for (R record : originals) {
      if (isExportedWithoutId(record.fact())) {
        newest.merge(
            placeOf.apply(record.fact()), record.fact().version().file().number(), Math::max);
      }
    }
    originals.removeIf(
        record -> {
          Fact fact = record.fact();
          boolean corrected =
              isExportedWithoutId(fact)
                  && fact.version().file().number() < newest.getOrDefault(placeOf.apply(fact), 0);
          if (corrected) {
            onRepeat.accept(record, Repeat.SUPERSEDED);
          }
          return corrected;
        });
  }

  private static boolean isExportedWithoutId(Fact fact) {
    return fact instanceof Payment payment
        && payment.paymentId() == null
        && fact.version().kind() == Version.Kind.EXPORT;
  }

  private static int compareIdentities(Fact left, Fact right) {
    return switch (left.input()) {
      case ORDERS -> 0;
      case PAYMENTS -> comparePayments((Payment) left, (Payment) right);
    };
  }

  private static int comparePayments(Payment first, Payment second) {
    if (first.failed() != second.failed()) {
      return Boolean.compare(first.failed(), second.failed());
    }
    if (first.paymentId() != null || second.paymentId() != null) {
      return Precedence.TEXT.compare(first.paymentId(), second.paymentId());
    }
    int byTime = Long.compare(first.time(), second.time());
    return byTime != 0 ? byTime : Long.compare(first.amount(), second.amount());
  }
}
