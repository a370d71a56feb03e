package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Payment;
import io.paylake.common.answer.OrderMatcher.Repeat;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the originals from the repeats among the records of one order id and one input.
 *
 * <p>Records of one identity are ordered by time, then inserts before restated ones, then by their
 * other fields, absent values last: the blank second line of an exported order must not beat its
 * first. A record is a repeat when any other, even a conflict, precedes it by at most the horizon.
 * More records can therefore turn an original into a repeat, but never the reverse.
 */
final class Repeats<R extends OrderMatcher.Item> {
  private static final Comparator<@Nullable String> TEXT =
      Comparator.nullsLast(Comparator.naturalOrder());
  private static final Comparator<Fact> IDENTITY = Repeats::compareIdentities;
  private static final Comparator<Fact> FIELDS =
      Comparator.comparing(Fact::secondaryId, TEXT)
          .thenComparing(fact -> fact.amount() == Money.ABSENT)
          .thenComparingLong(Fact::amount)
          .thenComparing(Fact::currency, TEXT)
          .thenComparing(Fact::dimensions);
  private static final Comparator<Fact> PRECEDENCE =
      IDENTITY.thenComparingLong(Fact::time).thenComparing(Fact::restated).thenComparing(FIELDS);

  private final long horizonMillis;
  private final Comparator<R> precedence;

  Repeats(long horizonMillis, Comparator<R> amongEqual) {
    this.horizonMillis = horizonMillis;
    this.precedence = Comparator.<R, Fact>comparing(R::fact, PRECEDENCE).thenComparing(amongEqual);
  }

  /** Takes the repeats out of a list, and hands each over with its kind. */
  void remove(List<R> records, BiConsumer<R, Repeat> onRepeat) {
    if (records.size() <= 1) {
      return;
    }
    records.sort(precedence);
    var seenAtThisTime = new TreeSet<Fact>(FIELDS);
    Fact previous = null;
    int originals = 0;
    for (int index = 0; index < records.size(); index++) {
      R record = records.get(index);
      Fact fact = record.fact();
      long gap =
          previous != null && IDENTITY.compare(previous, fact) == 0
              ? fact.time() - previous.time()
              : Long.MAX_VALUE;
      if (gap > 0) {
        seenAtThisTime.clear();
      }
      if (!seenAtThisTime.add(fact)) {
        onRepeat.accept(record, Repeat.DUPLICATE);
      } else if (gap <= horizonMillis) {
        onRepeat.accept(record, Repeat.CONFLICT);
      } else {
        records.set(originals++, record);
      }
      previous = fact;
    }
    records.subList(originals, records.size()).clear();
  }

  private static int compareIdentities(Fact left, Fact right) {
    return switch (left.input()) {
      case ORDERS -> 0;
      case PAYMENTS -> comparePayments((Payment) left, (Payment) right);
    };
  }

  private static int comparePayments(Payment first, Payment second) {
    if (first.paymentId() != null || second.paymentId() != null) {
      return TEXT.compare(first.paymentId(), second.paymentId());
    }
    int byTime = Long.compare(first.time(), second.time());
    return byTime != 0 ? byTime : Long.compare(first.amount(), second.amount());
  }
}
