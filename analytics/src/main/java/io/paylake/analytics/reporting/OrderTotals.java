package io.paylake.analytics.reporting;

import io.paylake.analytics.query.ResultRow;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some orders' counts, and their amounts in each currency.
 *
 * @param money by currency, the one with most orders first; orders that name none are under ""
 */
record OrderTotals(long orders, long paidOrders, Map<String, Amounts> money) {
  static final String COLUMNS =
      """
      currency, sum(orders) AS placed, sum(paid_orders) AS paid,
      sum(amount) AS amount, sum(paid_amount) AS paid_amount""";

  /** What was ordered in one currency, and what was paid within the window. */
  record Amounts(BigDecimal amount, BigDecimal paidAmount) {}

  /** Gathers rows of {@link #COLUMNS}, one for each currency. */
  static OrderTotals of(List<ResultRow> currencies) {
    Map<String, Amounts> money = new LinkedHashMap<>();
    long orders = 0;
    long paid = 0;
    for (ResultRow row : currencies) {
      orders += row.number("placed");
      paid += row.number("paid");
      money.put(
          row.text("currency"), new Amounts(row.decimal("amount"), row.decimal("paid_amount")));
    }
    return new OrderTotals(orders, paid, money);
  }
}
