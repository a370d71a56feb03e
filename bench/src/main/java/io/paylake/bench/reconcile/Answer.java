package io.paylake.bench.reconcile;

import io.paylake.bench.Sql;
import io.paylake.common.Money;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.shop.Sale;
import java.nio.file.Path;
import java.util.List;

/** The generator's figures for a night's last day, to which both jobs' tables must add up. */
record Answer(long day, long orders, long paidOrders, long paidAmount, long payments) {
  private static final String FIGURES =
      """
      SELECT * FROM
        (SELECT count(*) AS a, count(*) FILTER (paid_in_time) AS b, sum(paid_amount) AS c
           FROM orders WHERE epoch_ms(order_time) BETWEEN %1$d AND %2$d),
        (SELECT sum(orders) AS d, sum(paid_orders) AS e, sum(paid_amount) AS f
           FROM order_metrics WHERE epoch_ms("minute") BETWEEN %1$d AND %2$d),
        (SELECT count(*) AS g FROM payments WHERE epoch_ms(pay_time) BETWEEN %1$d AND %2$d)
      """;

  static Answer of(Night night) {
    long day = night.day();
    return night
        .sales(day - Times.HOUR, day + Times.DAY)
        .parallel()
        .mapToObj(index -> of(night.sale(index), day))
        .reduce(new Answer(day, 0, 0, 0, 0), Answer::plus);
  }

  void checkPaylake(Path config) {
    check("paylake", Sql.onPaylake(config, sql()), config.resolveSibling("warehouse"));
  }

  void checkPeer(Path warehouse) {
    check("Flink SQL", Sql.onPeer(warehouse, sql()), warehouse);
  }

  private static Answer of(Sale sale, long day) {
    long payments =
        sale.payments().stream()
            .filter(payment -> payment.time() >= day && payment.time() < day + Times.DAY)
            .count();
    long placed = sale.order().time() >= day ? 1 : 0;
    long paid = sale.fate() == Sale.Fate.PAID_IN_TIME ? placed : 0;
    return new Answer(day, placed, paid, paid * sale.order().amount(), payments);
  }

  private Answer plus(Answer other) {
    return new Answer(
        day,
        orders + other.orders,
        paidOrders + other.paidOrders,
        paidAmount + other.paidAmount,
        payments + other.payments);
  }

  private String sql() {
    return FIGURES.formatted(day, day + Times.DAY - 1);
  }

  private void check(String job, List<String> rows, Path folder) {
    String ofOrders = orders + "," + paidOrders + "," + Money.toDecimal(paidAmount).toPlainString();
    String right = ofOrders + "," + ofOrders + "," + payments;
    if (!rows.equals(List.of(right))) {
      throw new PaylakeException(
          "%s gave %s, but the answer is %s. Its tables are in %s."
              .formatted(job, rows, right, folder));
    }
  }
}
