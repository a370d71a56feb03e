package io.paylake.peers;

import static org.apache.flink.table.data.StringData.fromString;
import static org.apache.flink.table.data.TimestampData.fromEpochMillis;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The two tables that every join peer writes. */
final class IcebergTables {
  private static final Type TEXT = Types.StringType.get();
  private static final Type MONEY = Types.DecimalType.of(18, 4);
  private static final Type TIME = Types.TimestampType.withZone();

  private static final Schema ORDERS =
      new Schema(
          required(1, "order_id", TEXT),
          optional(2, "user_id", TEXT),
          optional(3, "amount", MONEY),
          optional(4, "region", TEXT),
          required(5, "order_time", TIME),
          required(6, "paid_in_time", Types.BooleanType.get()),
          optional(7, "payment_id", TEXT),
          optional(8, "pay_time", TIME),
          required(9, "paid_amount", MONEY));

  private static final Schema PAYMENTS =
      new Schema(
          optional(1, "payment_id", TEXT),
          required(2, "order_id", TEXT),
          optional(3, "amount", MONEY),
          required(4, "pay_time", TIME));

  private final PeerCatalog catalog;

  IcebergTables(PeerCatalog catalog) {
    this.catalog = catalog;
  }

  void writeOrders(DataStream<PeerOrder> orders) {
    write(orders, IcebergTables::orderRow, "orders", ORDERS, "order_time");
  }

  void writePayments(DataStream<PeerPayment> payments) {
    write(payments, IcebergTables::paymentRow, "payments", PAYMENTS, "pay_time");
  }

  private <T> void write(
      DataStream<T> records,
      MapFunction<T, RowData> toRow,
      String name,
      Schema schema,
      String time) {
    IcebergSink.forRowData(records.map(toRow, InternalTypeInfo.of(FlinkSchemaUtil.convert(schema))))
        .tableLoader(catalog.create(name, schema, time))
        // A shuffle by day would send every row to one writer.
        .distributionMode(DistributionMode.NONE)
        .uidSuffix(name)
        .append();
  }

  private static RowData orderRow(PeerOrder order) {
    boolean paid = order.paymentId != null;
    return GenericRowData.of(
        fromString(order.orderId),
        fromString(order.userId),
        money(order.units),
        fromString(order.region),
        fromEpochMillis(order.orderTime),
        paid,
        fromString(order.paymentId),
        paid ? fromEpochMillis(order.payTime) : null,
        money(order.paidUnits));
  }

  private static RowData paymentRow(PeerPayment payment) {
    return GenericRowData.of(
        fromString(payment.paymentId),
        fromString(payment.orderId),
        money(payment.units),
        fromEpochMillis(payment.payTime));
  }

  private static DecimalData money(long units) {
    return DecimalData.fromUnscaledLong(units, 18, 4);
  }
}
