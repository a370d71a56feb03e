package io.paylake.common;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The answer under the default settings, by brute force and with none of the product's logic. It
 * takes records with amounts, user ids, payment ids and currencies, and no dimensions. Only a
 * repeat may lack its amount.
 */
public final class NaiveAnswer {
  private static final long WINDOW = 600_000;
  private static final long SKEW = 60_000;
  private static final long HORIZON = 86_400_000;

  private final List<Order> orders = new ArrayList<>();
  private final List<Payment> payments = new ArrayList<>();

  public NaiveAnswer(List<Fact> all) {
    List<Fact> distinct = all.stream().distinct().toList();
    for (Fact fact : distinct) {
      if (distinct.stream().noneMatch(other -> makesARepeatOf(other, fact))) {
        if (fact instanceof Order order) {
          orders.add(order);
        } else {
          payments.add((Payment) fact);
        }
      }
    }
  }

  private static boolean makesARepeatOf(Fact other, Fact fact) {
    boolean sameIdentity =
        other.input() == fact.input()
            && other.orderId().equals(fact.orderId())
            && (fact instanceof Order
                || Objects.equals(((Payment) other).paymentId(), ((Payment) fact).paymentId()));
    boolean precedes =
        other.time() < fact.time() || (other.time() == fact.time() && rank(other) < rank(fact));
    return sameIdentity && precedes && fact.time() - other.time() <= HORIZON;
  }

  private static long rank(Fact fact) {
    return fact.amount() == Money.ABSENT ? Long.MAX_VALUE : fact.amount();
  }

  private List<Payment> countingFor(Order order) {
    return payments.stream()
        .filter(payment -> payment.orderId().equals(order.orderId()))
        .filter(payment -> payment.currency().equals(order.currency()))
        .filter(payment -> order.time() - SKEW <= payment.time())
        .filter(payment -> payment.time() <= order.time() + WINDOW)
        .sorted(Comparator.comparing(Payment::time).thenComparing(Payment::paymentId))
        .toList();
  }

  public List<Verdict> verdicts() {
    List<Verdict> verdicts = new ArrayList<>();
    for (Order order : orders) {
      List<Payment> counting = countingFor(order);
      var sum = BigDecimal.valueOf(counting.stream().mapToLong(Payment::amount).sum(), 4);
      verdicts.add(
          counting.isEmpty()
              ? new Verdict(order, false, null, Times.NONE, sum, null)
              : new Verdict(
                  order, true, counting.get(0).paymentId(), counting.get(0).time(), sum, null));
    }
    return verdicts;
  }

  public List<Payment> payments() {
    return payments;
  }

  /** Returns "minute,currency,orders,paid orders,paying users" for each minute and currency. */
  public List<String> metrics() {
    Map<String, List<Verdict>> groups =
        verdicts().stream()
            .collect(
                Collectors.groupingBy(
                    v -> v.order().time() / 60_000 * 60_000 + "," + v.order().currency()));
    List<String> rows = new ArrayList<>();
    groups.forEach(
        (group, all) -> {
          List<Verdict> paid = all.stream().filter(Verdict::paidInTime).toList();
          long users = paid.stream().map(v -> v.order().userId()).distinct().count();
          rows.add(group + "," + all.size() + "," + paid.size() + "," + users);
        });
    return rows;
  }
}
