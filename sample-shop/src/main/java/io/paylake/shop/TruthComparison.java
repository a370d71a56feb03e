package io.paylake.shop;

import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.table.PaymentRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A warehouse's orders and payments against the truth, row by row and in every column of the
 * answer. It holds the tables in memory.
 *
 * @param missing right rows that the warehouse lacks
 * @param extra rows that are doubled or should not be there; a wrong row is in both lists
 */
public record TruthComparison(long rightRows, List<Object> missing, List<Object> extra) {
  private static final int EXAMPLES = 5;

  public static TruthComparison of(Traffic traffic, Warehouse warehouse) {
    Stream<Verdict> orders =
        warehouse.orders().refresh().rows().stream().map(TruthComparison::answerIn);
    return of(
        traffic,
        Stream.concat(
            orders, warehouse.payments().refresh().rows().stream().map(TruthComparison::answerIn)));
  }

  /** Returns a row without what tells how it came to be stored. */
  public static Verdict answerIn(Verdict row) {
    return row.withCorrectedBy(null).withOrder((Order) row.order().withVersion(Version.EVENT));
  }

  public static Payment answerIn(PaymentRow row) {
    return (Payment) row.payment().withVersion(Version.EVENT);
  }

  static TruthComparison of(Traffic traffic, Stream<?> stored) {
    Map<Object, Integer> unclaimed = new HashMap<>();
    stored.forEach(row -> unclaimed.merge(row, 1, Integer::sum));
    long rows = unclaimed.values().stream().mapToLong(copies -> copies).sum();
    List<Object> missing =
        traffic
            .sales()
            .<Object>flatMap(
                sale -> Stream.concat(Stream.of(sale.verdict()), sale.payments().stream()))
            .filter(row -> unclaimed.merge(row, -1, Integer::sum) < 0)
            .toList();
    List<Object> extra =
        unclaimed.entrySet().stream()
            .flatMap(entry -> Stream.generate(entry::getKey).limit(Math.max(0, entry.getValue())))
            .toList();
    return new TruthComparison(rows - extra.size(), missing, extra);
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
