package io.paylake.warehouse.table;

import io.paylake.warehouse.Settings;
import io.paylake.warehouse.TableName;
import java.io.Serializable;

/**
 * One table's columns, and how a row maps to them. {@link #columns}, {@link #write} and {@link
 * #read} go through the columns in the same order.
 */
public interface Layout<T> extends Serializable {
  Columns columns();

  /** Returns the column by which the table is partitioned and searched. */
  default String timeColumn() {
    return columns().timeColumn();
  }

  /** Returns the row's value in {@link #timeColumn}. */
  long time(T row);

  /** Returns the size of a row's values that have no small bound. */
  default long bulkBytes(T row) {
    return 0;
  }

  void write(T row, RowOutput out);

  T read(RowInput in);

  static Layout<?> of(TableName table, Settings settings) {
    var record = new RecordColumns(settings.orderDimensions(), settings.paymentDimensions());
    return switch (table) {
      case ORDERS -> new OrdersLayout(settings.orderDimensions(), settings.timeZone());
      case PAYMENTS -> new PaymentsLayout(settings.paymentDimensions(), false);
      case FAILED_PAYMENTS -> new PaymentsLayout(settings.paymentDimensions(), true);
      case ATTEMPT_METRICS ->
          new AttemptMetricsLayout(settings.paymentDimensions(), settings.timeZone());
      case ORDER_METRICS -> new MetricsLayout(settings.orderDimensions(), settings.timeZone());
      case LATE_RECORDS -> new LateLayout(record);
      case REJECTS -> new RejectsLayout(record);
      case PROGRESS -> new ProgressLayout();
      case CORRECTIONS -> new CorrectionsLayout();
      case SEALS -> new SealsLayout();
    };
  }
}
