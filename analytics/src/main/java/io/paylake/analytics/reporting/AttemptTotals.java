package io.paylake.analytics.reporting;

import io.paylake.analytics.query.ResultRow;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some attempts' counts, and their amounts in each currency.
 *
 * @param money by currency, the one with most attempts first; attempts that name none are under ""
 */
record AttemptTotals(long succeeded, long failed, Map<String, Amounts> money) {
  static final String COLUMNS =
      """
      currency, sum(succeeded + failed) AS placed, sum(failed) AS failed,
      sum(succeeded_amount) AS succeeded_amount, sum(failed_amount) AS failed_amount""";

  /** The sums of one currency. */
  record Amounts(BigDecimal succeeded, BigDecimal failed) {}

  /** Gathers rows of {@link #COLUMNS}, one for each currency. */
  static AttemptTotals of(List<ResultRow> currencies) {
    Map<String, Amounts> money = new LinkedHashMap<>();
    long attempts = 0;
    long failed = 0;
    for (ResultRow row : currencies) {
      attempts += row.number("placed");
      failed += row.number("failed");
      money.put(
          row.text("currency"),
          new Amounts(row.decimal("succeeded_amount"), row.decimal("failed_amount")));
    }
    return new AttemptTotals(attempts - failed, failed, money);
  }

  long attempts() {
    return succeeded + failed;
  }
}
