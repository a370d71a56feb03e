package io.paylake.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Fact;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.Rules;
import io.paylake.common.answer.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The answer by brute force over all records, for records that differ in time and amount alone. */
final class NaiveAnswer {
  private static final Comparator<Fact> PRECEDENCE =
      Comparator.comparingLong(Fact::time)
          .thenComparing(Fact::restated)
          .thenComparing(fact -> fact.amount() == Money.ABSENT)
          .thenComparingLong(Fact::amount);

  private final Rules rules;
  private final List<Fact> records;

  NaiveAnswer(Rules rules, List<Fact> records) {
    this.rules = rules;
    this.records = records.stream().sorted(PRECEDENCE).toList();
  }

  /** Returns whether one of the records precedes this one at an earlier time. */
  boolean hasEarlierCopy(Fact fact) {
    return records.stream().anyMatch(other -> other.time() < fact.time() && repeats(fact, other));
  }

  void check(Lake lake, long until) {
    List<Fact> originals =
        IntStream.range(0, records.size())
            .filter(
                at -> records.subList(0, at).stream().noneMatch(r -> repeats(records.get(at), r)))
            .mapToObj(records::get)
            .toList();
    List<Payment> payments =
        originals.stream().filter(Payment.class::isInstance).map(Payment.class::cast).toList();
    List<Verdict> verdicts = new ArrayList<>();
    var tally = new Tally(rules);
    for (Fact fact : originals) {
      if (fact instanceof Order order && order.time() < until) {
        verdicts.add(judge(order, payments));
        tally.add(judge(order, payments));
      }
    }
    assertThat(lake.orders())
        .filteredOn(row -> row.order().time() < until)
        .map(row -> row.withCorrectedBy(null))
        .containsExactlyInAnyOrderElementsOf(verdicts);
    assertThat(lake.payments())
        .filteredOn(payment -> payment.time() < until)
        .containsExactlyInAnyOrderElementsOf(
            payments.stream().filter(payment -> payment.time() < until).toList());
    assertThat(lake.warehouse.metrics().refresh().rows(Long.MIN_VALUE, until))
        .containsExactlyInAnyOrderElementsOf(tally.finish());
  }

  private boolean repeats(Fact fact, Fact earlier) {
    if (fact.input() != earlier.input()
        || !fact.orderId().equals(earlier.orderId())
        || fact.time() - earlier.time() > rules.horizonMillis()) {
      return false;
    }
    if (fact instanceof Payment payment && earlier instanceof Payment other) {
      return Objects.equals(payment.paymentId(), other.paymentId())
          && (payment.paymentId() != null
              || (payment.time() == other.time() && payment.amount() == other.amount()));
    }
    return true;
  }

  private Verdict judge(Order order, List<Payment> payments) {
    List<Payment> counting =
        payments.stream()
            .filter(payment -> payment.orderId().equals(order.orderId()))
            .filter(payment -> payment.time() >= order.time() - rules.skewMillis())
            .filter(payment -> payment.time() <= order.time() + rules.windowMillis())
            .sorted(
                Comparator.comparingLong(Payment::time)
                    .thenComparing(payment -> Objects.toString(payment.paymentId(), ""))
                    .thenComparingLong(Payment::amount))
            .toList();
    long total = counting.stream().mapToLong(Payment::amount).sum();
    long needed = rules.paidWhen() == Rules.PaidWhen.FULLY_PAID ? order.amount() : 0;
    for (Payment payment : counting) {
      needed -= payment.amount();
      if (needed <= 0) {
        return new Verdict(
            order, true, payment.paymentId(), payment.time(), Money.toDecimal(total), null);
      }
    }
    return new Verdict(order, false, null, Times.NONE, Money.toDecimal(total), null);
  }
}
