package io.paylake.cli.figures;

import io.paylake.cli.query.Row;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some orders' counts, and their amounts in each currency.
 *
 * @param money by currency, the one with most orders first; orders that name none are under ""
 */
public record Totals(long orders, long paidOrders, Map<String, Amounts> money) {
  static final String COLUMNS =
      """
      currency, sum(orders) AS placed, sum(paid_orders) AS paid,
      sum(amount) AS amount, sum(paid_amount) AS paid_amount""";

  /** What was ordered in one currency, and what was paid within the window. */
  public record Amounts(BigDecimal amount, BigDecimal paidAmount) {}

  /** Gathers rows of {@link #COLUMNS}, one for each currency. */
  static Totals of(List<Row> currencies) {
    Map<String, Amounts> money = new LinkedHashMap<>();
    long orders = 0;
    long paid = 0;
    for (Row row : currencies) {
      orders += row.number("placed");
      paid += row.number("paid");
      money.put(
          row.text("currency"), new Amounts(row.decimal("amount"), row.decimal("paid_amount")));
    }
    return new Totals(orders, paid, money);
  }
}
