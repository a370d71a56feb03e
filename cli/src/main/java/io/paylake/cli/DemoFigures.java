package io.paylake.cli;

import io.paylake.common.Times;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.text.TextTable;
import io.paylake.shop.Truth;
import io.paylake.warehouse.Warehouse;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** The headline figures of some orders. */
record DemoFigures(long orders, long paidOrders, BigDecimal paidAmount) {
  static final DemoFigures NONE = new DemoFigures(0, 0, BigDecimal.ZERO);

  DemoFigures {
    paidAmount = paidAmount.stripTrailingZeros();
  }

  static DemoFigures of(Truth truth) {
    return new DemoFigures(truth.orders(), truth.paidInTime(), truth.paidAmount());
  }

  /** Adds {@code order_metrics} up to hours. */
  static SortedMap<Long, DemoFigures> byHour(Warehouse warehouse) {
    SortedMap<Long, DemoFigures> hours = new TreeMap<>();
    for (MinuteMetrics row : warehouse.metrics().refresh().rows()) {
      var minute = new DemoFigures(row.orders(), row.paidOrders(), row.paidAmount());
      hours.merge(Times.hourOf(row.group().minute()), minute, DemoFigures::plus);
    }
    return hours;
  }

  DemoFigures plus(DemoFigures other) {
    return new DemoFigures(
        orders + other.orders, paidOrders + other.paidOrders, paidAmount.add(other.paidAmount));
  }

  String rate() {
    return TextTable.percent(paidOrders, orders);
  }

  String money() {
    return String.format(Locale.ROOT, "%,.2f", paidAmount);
  }
}
