package io.paylake.cli.demo;

import io.paylake.cli.console.TextTable;
import io.paylake.cli.traffic.Truth;
import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.Warehouse;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** The headline figures of some orders. */
record Figures(long orders, long paidOrders, BigDecimal paidAmount) {
  static final Figures NONE = new Figures(0, 0, BigDecimal.ZERO);

  Figures {
    paidAmount = paidAmount.stripTrailingZeros();
  }

  static Figures of(Truth truth) {
    return new Figures(truth.orders(), truth.paidInTime(), truth.paidAmount());
  }

  /** Adds {@code order_metrics} up to hours. */
  static SortedMap<Long, Figures> byHour(Warehouse warehouse) {
    SortedMap<Long, Figures> hours = new TreeMap<>();
    for (MinuteMetrics row : warehouse.metrics().refresh().rows()) {
      var minute = new Figures(row.orders(), row.paidOrders(), row.paidAmount());
      hours.merge(Times.hourOf(row.group().minute()), minute, Figures::plus);
    }
    return hours;
  }

  Figures plus(Figures other) {
    return new Figures(
        orders + other.orders, paidOrders + other.paidOrders, paidAmount.add(other.paidAmount));
  }

  String rate() {
    return TextTable.percent(paidOrders, orders);
  }

  String money() {
    return String.format(Locale.ROOT, "%,.2f", paidAmount);
  }
}
