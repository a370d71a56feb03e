package io.paylake.warehouse.table;

import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;

/** Finds each table's columns. */
public final class Layouts {
  private Layouts() {}

  public static Layout<?> of(TableName table, Settings settings) {
    var record = new RecordColumns(settings.orderDimensions(), settings.paymentDimensions());
    return switch (table) {
      case ORDERS -> new OrdersLayout(settings.orderDimensions(), settings.timeZone());
      case PAYMENTS -> new PaymentsLayout(settings.paymentDimensions());
      case ORDER_METRICS -> new MetricsLayout(settings.orderDimensions(), settings.timeZone());
      case LATE_RECORDS -> new LateLayout(record);
      case REJECTS -> new RejectsLayout(record);
      case PROGRESS -> new ProgressLayout();
      case CORRECTIONS -> new CorrectionsLayout();
      case SEALS -> new SealsLayout();
    };
  }
}
