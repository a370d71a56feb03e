package io.paylake.peers;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;

/** Holds each order until a timer at its deadline. A payment waits only if its order is absent. */
final class TimerJoin extends KeyedCoProcessFunction<String, Order, Payment, Order> {
  private transient ValueState<Order> open;
  private transient ListState<Payment> waiting;

  @Override
  public void open(OpenContext context) {
    open = getRuntimeContext().getState(new ValueStateDescriptor<>("open", Order.class));
    waiting = getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", Payment.class));
  }

  @Override
  public void processElement1(Order order, Context context, Collector<Order> out) throws Exception {
    for (Payment payment : waiting.get()) {
      order.apply(payment);
    }
    open.update(order);
    context.timerService().registerEventTimeTimer(order.orderTime + Order.WINDOW_MILLIS);
  }

  @Override
  public void processElement2(Payment payment, Context context, Collector<Order> out)
      throws Exception {
    Order order = open.value();
    if (order == null) {
      waiting.add(payment);
      context.timerService().registerEventTimeTimer(payment.payTime + Order.SKEW_MILLIS);
    } else if (order.apply(payment)) {
      open.update(order);
    }
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<Order> out) throws Exception {
    Order order = open.value();
    if (order != null && time == order.orderTime + Order.WINDOW_MILLIS) {
      out.collect(order);
      open.clear();
    } else {
      waiting.clear();
    }
  }
}
