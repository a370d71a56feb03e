package io.paylake.peers;

import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.Collector;

/** Three ways to find each order's payment with stock Flink. */
final class Joins {
  private static final String LEFT_INTERVAL_JOIN =
      """
      SELECT o.orderId, o.userId, o.units, o.region, o.orderTime, p.paymentId,
             COALESCE(p.payTime, 0) AS payTime, COALESCE(p.units, 0) AS paidUnits
      FROM orders o LEFT JOIN payments p
        ON o.orderId = p.orderId
       AND p.rowtime BETWEEN o.rowtime - INTERVAL '1' MINUTE AND o.rowtime + INTERVAL '10' MINUTE
      """;

  private Joins() {}

  /** Returns the paid orders alone, since this join is an inner one. */
  static DataStream<PeerOrder> interval(
      DataStream<PeerOrder> orders, DataStream<PeerPayment> payments) {
    return orders
        .keyBy(order -> order.orderId)
        .intervalJoin(payments.keyBy(payment -> payment.orderId))
        .between(
            Duration.ofMillis(-PeerOrder.SKEW_MILLIS), Duration.ofMillis(PeerOrder.WINDOW_MILLIS))
        .process(new Pairs());
  }

  static DataStream<PeerOrder> timer(
      DataStream<PeerOrder> orders, DataStream<PeerPayment> payments) {
    return orders
        .connect(payments)
        .keyBy(order -> order.orderId, payment -> payment.orderId)
        .process(new TimerJoin());
  }

  static DataStream<PeerOrder> sql(DataStream<PeerOrder> orders, DataStream<PeerPayment> payments) {
    var tables = StreamTableEnvironment.create(orders.getExecutionEnvironment());
    Schema timed =
        Schema.newBuilder()
            .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
            .watermark("rowtime", "SOURCE_WATERMARK()")
            .build();
    tables.createTemporaryView("orders", orders, timed);
    tables.createTemporaryView("payments", payments, timed);
    return tables.toDataStream(tables.sqlQuery(LEFT_INTERVAL_JOIN), PeerOrder.class);
  }

  private static final class Pairs extends ProcessJoinFunction<PeerOrder, PeerPayment, PeerOrder> {
    @Override
    public void processElement(
        PeerOrder order, PeerPayment payment, Context context, Collector<PeerOrder> out) {
      PeerOrder paid = order.copyUnpaid();
      paid.apply(payment);
      out.collect(paid);
    }
  }
}
