package io.paylake.shop;

import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.PaymentRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A warehouse's orders, payments, failed attempts and {@code attempt_metrics} against the truth,
 * row by row and in every column of the answer. It holds the tables in memory.
 *
 * @param rightRows the orders, payments and failed attempts that are right
 * @param missing right rows that the warehouse lacks
 * @param extra rows that are doubled or should not be there; a wrong row is in both lists
 */
public record TruthComparison(long rightRows, List<Object> missing, List<Object> extra) {
  private static final int EXAMPLES = 5;

  public static TruthComparison of(Traffic traffic, Warehouse warehouse) {
    return of(traffic.sales(), Sale::verdict, warehouse);
  }

  /** Compares with some of the sales, whose rows of {@code orders} a repair may have changed. */
  public static TruthComparison of(
      Stream<Sale> sales, Function<Sale, Verdict> rightRow, Warehouse warehouse) {
    Stream<Stream<?>> tables =
        Stream.of(
            warehouse.orders().refresh().rows().stream().map(TruthComparison::answerIn),
            warehouse.payments().refresh().rows().stream().map(TruthComparison::answerIn),
            warehouse.failedPayments().refresh().rows().stream().map(TruthComparison::answerIn),
            warehouse.attemptMetrics().refresh().rows().stream());
    return of(sales, rightRow, tables.flatMap(rows -> rows));
  }

  /** Returns a row without what tells how it came to be stored. */
  public static Verdict answerIn(Verdict row) {
    return row.withCorrectedBy(null).withOrder((Order) row.order().withVersion(Version.EVENT));
  }

  public static Payment answerIn(PaymentRow row) {
    return (Payment) row.payment().withVersion(Version.EVENT);
  }

  static TruthComparison of(
      Stream<Sale> sales, Function<Sale, Verdict> rightRow, Stream<?> stored) {
    Map<Object, Integer> unclaimed = new HashMap<>();
    stored.forEach(row -> unclaimed.merge(row, 1, Integer::sum));
    List<Object> missing = new ArrayList<>();
    Consumer<Object> claim =
        row -> {
          if (unclaimed.merge(row, -1, Integer::sum) < 0) {
            missing.add(row);
          }
        };
    Map<Group, AttemptMetrics> minutes = new HashMap<>();
    long records = 0;
    for (Iterator<Sale> each = sales.iterator(); each.hasNext(); ) {
      Sale sale = each.next();
      claim.accept(rightRow.apply(sale));
      records++;
      for (Payment attempt : sale.attempts()) {
        claim.accept(attempt);
        records++;
        AttemptMetrics alone = metricsOf(attempt);
        minutes.merge(alone.group(), alone, TruthComparison::sum);
      }
    }
    long rightRows = records - missing.size();
    minutes.values().forEach(claim);
    List<Object> extra =
        unclaimed.entrySet().stream()
            .flatMap(entry -> Stream.generate(entry::getKey).limit(Math.max(0, entry.getValue())))
            .toList();
    return new TruthComparison(rightRows, missing, extra);
  }

  /** Does without paylake's own tally, so that a fault there cannot hide itself. */
  private static AttemptMetrics metricsOf(Payment attempt) {
    var group = new Group(Times.minuteOf(attempt.time()), attempt.currency(), attempt.dimensions());
    BigDecimal amount = Money.toDecimal(attempt.amount());
    return attempt.failed()
        ? new AttemptMetrics(group, 0, 1, Money.ZERO, amount)
        : new AttemptMetrics(group, 1, 0, amount, Money.ZERO);
  }

  private static AttemptMetrics sum(AttemptMetrics left, AttemptMetrics right) {
    return new AttemptMetrics(
        left.group(),
        left.succeeded() + right.succeeded(),
        left.failed() + right.failed(),
        left.succeededAmount().add(right.succeededAmount()),
        left.failedAmount().add(right.failedAmount()));
  }

  public boolean isExact() {
    return missing.isEmpty() && extra.isEmpty();
  }

  /** Counts the differences and shows the first few. */
  public String describeDifferences() {
    var text =
        new StringBuilder(missing.size() + " rows are missing and " + extra.size() + " extra.");
    missing.stream().limit(EXAMPLES).forEach(row -> text.append("\n  missing: ").append(row));
    extra.stream().limit(EXAMPLES).forEach(row -> text.append("\n  extra: ").append(row));
    return text.toString();
  }
}
