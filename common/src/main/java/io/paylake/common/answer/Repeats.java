package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The records of one order id and one input, sorted into those that stand and those that repeat.
 *
 * <p>Records of one identity are ordered by time, then inserts before restated ones, then by their
 * other fields, absent values last: the blank second line of an exported order must not beat its
 * first. A record is a repeat when any other, even a conflict, precedes it by at most the horizon.
 * More records can therefore turn an original into a repeat, but never the reverse.
 *
 * @param originals the records that stand
 * @param duplicates repeats whose fields equal those of a record before them
 * @param conflicts the other repeats
 */
public record Repeats<F extends Fact>(List<F> originals, List<F> duplicates, List<F> conflicts) {

  private static final Comparator<@Nullable String> TEXT =
      Comparator.nullsLast(Comparator.naturalOrder());

  private static final Comparator<Fact> IDENTITY = Repeats::compareIdentities;

  private static final Comparator<Fact> FIELDS =
      Comparator.comparing((Fact fact) -> fact instanceof Order order ? order.userId() : null, TEXT)
          .thenComparing(fact -> fact.amount() == Money.ABSENT)
          .thenComparingLong(Fact::amount)
          .thenComparing(Fact::currency, TEXT)
          .thenComparing(Fact::dimensions);

  private static final Comparator<Fact> PRECEDENCE =
      IDENTITY.thenComparingLong(Fact::time).thenComparing(Fact::restated).thenComparing(FIELDS);

  /** Sorts out the repeats. Of fully equal records, the first in the list is the original. */
  public static <F extends Fact> Repeats<F> among(List<F> records, long horizonMillis) {
    if (records.size() <= 1) {
      return new Repeats<>(records, List.of(), List.of());
    }
    List<F> sorted = new ArrayList<>(records);
    sorted.sort(PRECEDENCE);
    var repeats = new Repeats<F>(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    var seenAtThisTime = new TreeSet<Fact>(FIELDS);
    F previous = null;
    for (F record : sorted) {
      long gap =
          previous != null && IDENTITY.compare(previous, record) == 0
              ? record.time() - previous.time()
              : Long.MAX_VALUE;
      if (gap > 0) {
        seenAtThisTime.clear();
      }
      if (!seenAtThisTime.add(record)) {
        repeats.duplicates.add(record);
      } else {
        (gap <= horizonMillis ? repeats.conflicts : repeats.originals).add(record);
      }
      previous = record;
    }
    return repeats;
  }

  private static int compareIdentities(Fact left, Fact right) {
    if (!(left instanceof Payment first && right instanceof Payment second)) {
      return 0;
    }
    if (first.paymentId() != null || second.paymentId() != null) {
      return TEXT.compare(first.paymentId(), second.paymentId());
    }
    int byTime = Long.compare(first.time(), second.time());
    return byTime != 0 ? byTime : Long.compare(first.amount(), second.amount());
  }
}
