package io.paylake.common;

import io.paylake.common.Version.Kind;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.answer.Rules;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The answer by brute force. It reads the rules as plain numbers and fills the product's records,
 * but calls none of the product's logic, so that a fault there cannot cancel itself out.
 */
public final class NaiveAnswer {
  private static final int BUCKETS = 20;
  private static final Comparator<String> ABSENT_LAST =
      Comparator.nullsLast(Comparator.naturalOrder());
  private static final Comparator<Fact> PRECEDENCE =
      Comparator.comparingLong(Fact::time)
          .thenComparing(Fact::restated)
          .thenComparing(Fact::secondaryId, ABSENT_LAST)
          .thenComparingLong(fact -> fact.amount() == Money.ABSENT ? Long.MAX_VALUE : fact.amount())
          .thenComparing(Fact::currency, ABSENT_LAST)
          .thenComparing(NaiveAnswer::compareDimensions)
          .thenComparing(fact -> !(fact instanceof Order order && order.cancelled()))
          .thenComparing(
              fact -> fact instanceof Payment payment ? payment.failureCode() : null, ABSENT_LAST);

  private static final Comparator<Fact> BY_CHANGE =
      Comparator.<Fact>comparingLong(fact -> fact.version().changedAt())
          .thenComparing(fact -> fact.version().kind() == Kind.SNAPSHOT)
          .thenComparingLong(fact -> fact.version().position());

  private final long window;
  private final long skew;
  private final long horizon;
  private final boolean fullyPaid;
  private final Map<String, List<Fact>> recordsById;
  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<Payment> payments = new ArrayList<>();
  private final List<Payment> failures = new ArrayList<>();

  /** Takes the default settings, as the documentation states them. */
  public NaiveAnswer(List<? extends Fact> records) {
    this(600_000, 60_000, 86_400_000, false, records);
  }

  public NaiveAnswer(Rules rules, List<? extends Fact> records) {
    this(
        rules.windowMillis(),
        rules.skewMillis(),
        rules.horizonMillis(),
        rules.paidWhen() == Rules.PaidWhen.FULLY_PAID,
        records);
  }

  private NaiveAnswer(
      long window, long skew, long horizon, boolean fullyPaid, List<? extends Fact> records) {
    this.window = window;
    this.skew = skew;
    this.horizon = horizon;
    this.fullyPaid = fullyPaid;
    this.recordsById =
        records.stream().sorted(PRECEDENCE).collect(Collectors.groupingBy(Fact::orderId));
    recordsById.values().forEach(this::settle);
  }

  public List<Verdict> verdicts() {
    return verdicts;
  }

  /** Returns the payments that are no repeats, whether or not they count. */
  public List<Payment> payments() {
    return payments;
  }

  /** Returns the failed attempts that are no repeats. */
  public List<Payment> failures() {
    return failures;
  }

  public List<AttemptMetrics> attemptMetrics() {
    return Stream.concat(payments.stream(), failures.stream())
        .collect(
            Collectors.groupingBy(NaiveAnswer::groupOf, Collectors.partitioningBy(Payment::failed)))
        .entrySet()
        .stream()
        .map(
            group -> {
              List<Payment> good = group.getValue().get(false);
              List<Payment> bad = group.getValue().get(true);
              return new AttemptMetrics(
                  group.getKey(), good.size(), bad.size(), sum(good), sum(bad));
            })
        .toList();
  }

  public List<MinuteMetrics> metrics() {
    return verdicts.stream()
        .collect(Collectors.groupingBy(verdict -> groupOf(verdict.order())))
        .entrySet()
        .stream()
        .map(group -> figures(group.getKey(), group.getValue()))
        .toList();
  }

  /** Returns whether a record at an earlier time would make this one a repeat. */
  public boolean hasEarlierCopy(Fact fact) {
    return recordsById.getOrDefault(fact.orderId(), List.of()).stream()
        .anyMatch(other -> other.time() < fact.time() && repeats(fact, other));
  }

  /** Leaves, of each row that has versions, the one that stands. */
  private List<Fact> withoutSuperseded(List<Fact> ofOneId) {
    List<Fact> kept = new ArrayList<>();
    ofOneId.stream()
        .collect(
            Collectors.groupingBy(
                fact -> fact instanceof Order ? "at " + fact.time() : "id " + fact.secondaryId()))
        .values()
        .forEach(
            row -> {
              if (row.stream().anyMatch(fact -> fact.version().changedAt() != Times.NONE)) {
                kept.add(
                    row.get(0) instanceof Order
                        ? atDeadline(row)
                        : Collections.min(row, BY_CHANGE));
              } else {
                int newest =
                    row.stream()
                        .mapToInt(fact -> fact.version().file().number())
                        .max()
                        .orElseThrow();
                row.stream()
                    .filter(fact -> fact.version().file().number() == newest)
                    .forEach(kept::add);
              }
            });
    kept.sort(PRECEDENCE);
    return kept;
  }

  /** An update past the deadline stands only if nothing else is known of the order. */
  private Fact atDeadline(List<Fact> versions) {
    Predicate<Fact> inTime = order -> order.version().changedAt() <= order.time() + window;
    Predicate<Fact> copied = order -> order.version().kind() == Kind.SNAPSHOT;
    return versions.stream()
        .filter(inTime.and(copied.negate()))
        .max(BY_CHANGE)
        .or(() -> versions.stream().filter(inTime).max(BY_CHANGE))
        .or(() -> versions.stream().filter(copied).min(BY_CHANGE))
        .orElse(Collections.min(versions, BY_CHANGE));
  }

  /**
   * A failure counts unless an earlier report has its time or, for an update or a copy, may have
   * shown it already.
   */
  private static List<Payment> distinctFailures(List<Fact> reports) {
    List<Payment> all =
        reports.stream().filter(Fact::failed).map(Payment.class::cast).sorted(BY_CHANGE).toList();
    return IntStream.range(0, all.size())
        .filter(
            index ->
                all.subList(0, index).stream()
                    .noneMatch(earlier -> showsAgain(all.get(index), earlier)))
        .mapToObj(all::get)
        .toList();
  }

  private static boolean showsAgain(Payment failure, Payment earlier) {
    if (failure.paymentId() == null || earlier.paymentId() == null) {
      return failure.paymentId() == null
          && earlier.paymentId() == null
          && failure.time() == earlier.time()
          && failure.amount() == earlier.amount();
    }
    boolean touch =
        failure.version().kind() == Kind.UPDATE || failure.version().kind() == Kind.SNAPSHOT;
    return failure.paymentId().equals(earlier.paymentId())
        && (failure.time() == earlier.time()
            || (touch
                && (earlier.failureCode() == null
                    || earlier.failureCode().equals(failure.failureCode()))));
  }

  private void settle(List<Fact> reports) {
    List<Payment> failed = distinctFailures(reports);
    failures.addAll(failed);
    List<Fact> ofOneId =
        withoutSuperseded(reports.stream().filter(fact -> !fact.failed()).toList());
    List<Order> orders = new ArrayList<>();
    List<Payment> own = new ArrayList<>();
    for (int index = 0; index < ofOneId.size(); index++) {
      Fact fact = ofOneId.get(index);
      if (ofOneId.subList(0, index).stream().anyMatch(earlier -> repeats(fact, earlier))) {
        continue;
      }
      if (fact instanceof Order order) {
        orders.add(order);
      } else {
        own.add((Payment) fact);
      }
    }
    orders.forEach(order -> verdicts.add(verdict(order, own, failed)));
    payments.addAll(own);
  }

  private boolean repeats(Fact fact, Fact earlier) {
    if (fact.failed()
        || earlier.failed()
        || fact.input() != earlier.input()
        || fact.time() - earlier.time() > horizon) {
      return false;
    }
    if (fact instanceof Payment payment && earlier instanceof Payment other) {
      return Objects.equals(payment.paymentId(), other.paymentId())
          && (payment.paymentId() != null
              || (payment.time() == other.time() && payment.amount() == other.amount()));
    }
    return true;
  }

  private Verdict verdict(Order order, List<Payment> own, List<Payment> failed) {
    List<Payment> counting =
        own.stream()
            .filter(payment -> order.time() - skew <= payment.time())
            .filter(payment -> payment.time() <= order.time() + window)
            .filter(
                payment ->
                    order.currency() == null
                        || payment.currency() == null
                        || order.currency().equals(payment.currency()))
            .sorted(
                Comparator.comparingLong(Payment::time)
                    .thenComparing(payment -> Objects.toString(payment.paymentId(), ""))
                    .thenComparingLong(Payment::amount))
            .toList();
    boolean paid = suffice(counting, order);
    boolean estimated = counting.stream().anyMatch(payment -> payment.version().estimated());
    for (int count = 1; paid && count <= counting.size(); count++) {
      if (suffice(counting.subList(0, count), order)) {
        Payment deciding = counting.get(count - 1);
        return new Verdict(
            order,
            Outcome.PAID,
            deciding.paymentId(),
            deciding.time(),
            sum(counting),
            estimated,
            null);
      }
    }
    Outcome outcome = paid ? Outcome.PAID : whyUnpaid(order, counting, failed);
    return new Verdict(order, outcome, null, Times.NONE, sum(counting), estimated, null);
  }

  private Outcome whyUnpaid(Order order, List<Payment> counting, List<Payment> failed) {
    long changedAt = order.version().changedAt();
    if (order.cancelled() && changedAt != Times.NONE && changedAt <= order.time() + window) {
      return Outcome.CANCELLED;
    }
    if (!counting.isEmpty()) {
      return Outcome.PARTLY_PAID;
    }
    return failed.stream()
            .anyMatch(
                each -> order.time() - skew <= each.time() && each.time() <= order.time() + window)
        ? Outcome.PAYMENT_FAILED
        : Outcome.NOT_ATTEMPTED;
  }

  private boolean suffice(List<Payment> counting, Order order) {
    return fullyPaid
        ? order.amount() != Money.ABSENT && sum(counting).compareTo(sum(List.of(order))) >= 0
        : !counting.isEmpty();
  }

  private MinuteMetrics figures(Group group, List<Verdict> all) {
    List<Verdict> paid = all.stream().filter(Verdict::paidInTime).toList();
    return new MinuteMetrics(
        group,
        all.size(),
        paid.size(),
        sum(all.stream().map(Verdict::order).toList()),
        all.stream().map(Verdict::paidAmount).reduce(BigDecimal::add).orElseThrow(),
        paid.stream()
            .map(verdict -> verdict.order().userId())
            .filter(Objects::nonNull)
            .distinct()
            .count(),
        all.stream()
            .filter(
                each ->
                    each.estimated()
                        || (each.order().cancelled()
                            && !List.of(Outcome.PAID, Outcome.CANCELLED).contains(each.outcome())))
            .count(),
        Stream.of(Outcome.values())
            .map(outcome -> all.stream().filter(each -> each.outcome() == outcome).count())
            .toList(),
        IntStream.range(0, BUCKETS)
            .mapToObj(bucket -> paid.stream().filter(verdict -> isIn(bucket, verdict)).count())
            .toList());
  }

  /**
   * The first bucket also takes what was paid early or needed no payment; the last, its own end.
   */
  private boolean isIn(int bucket, Verdict paid) {
    long waited = paid.payTime() == Times.NONE ? 0 : paid.payTime() - paid.order().time();
    return (bucket == 0 || bucket * window <= waited * BUCKETS)
        && (bucket == BUCKETS - 1 || waited * BUCKETS < (bucket + 1) * window);
  }

  private static Group groupOf(Fact fact) {
    return new Group(fact.time() / 60_000 * 60_000, fact.currency(), fact.dimensions());
  }

  private static BigDecimal sum(List<? extends Fact> facts) {
    return facts.stream()
        .filter(fact -> fact.amount() != Money.ABSENT)
        .map(fact -> BigDecimal.valueOf(fact.amount(), 4))
        .reduce(BigDecimal.valueOf(0, 4), BigDecimal::add);
  }

  private static int compareDimensions(Fact left, Fact right) {
    return Arrays.compare(dimensions(left, right), dimensions(right, left), ABSENT_LAST);
  }

  private static String[] dimensions(Fact fact, Fact padTo) {
    return IntStream.range(0, Math.max(fact.dimensions().size(), padTo.dimensions().size()))
        .mapToObj(fact.dimensions()::get)
        .toArray(String[]::new);
  }
}
