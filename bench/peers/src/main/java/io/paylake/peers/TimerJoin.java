package io.paylake.peers;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;

/** Holds each order until a timer at its deadline. A payment waits only if its order is absent. */
final class TimerJoin extends KeyedCoProcessFunction<String, PeerOrder, PeerPayment, PeerOrder> {
  private transient ValueState<PeerOrder> open;
  private transient ListState<PeerPayment> waiting;

  @Override
  public void open(OpenContext context) {
    open = getRuntimeContext().getState(new ValueStateDescriptor<>("open", PeerOrder.class));
    waiting =
        getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", PeerPayment.class));
  }

  @Override
  public void processElement1(PeerOrder order, Context context, Collector<PeerOrder> out)
      throws Exception {
    for (PeerPayment payment : waiting.get()) {
      order.apply(payment);
    }
    open.update(order);
    context.timerService().registerEventTimeTimer(order.orderTime + PeerOrder.WINDOW_MILLIS);
  }

  @Override
  public void processElement2(PeerPayment payment, Context context, Collector<PeerOrder> out)
      throws Exception {
    PeerOrder order = open.value();
    if (order == null) {
      waiting.add(payment);
      context.timerService().registerEventTimeTimer(payment.payTime + PeerOrder.SKEW_MILLIS);
    } else if (order.apply(payment)) {
      open.update(order);
    }
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<PeerOrder> out)
      throws Exception {
    PeerOrder order = open.value();
    if (order != null && time == order.orderTime + PeerOrder.WINDOW_MILLIS) {
      out.collect(order);
      open.clear();
    } else {
      waiting.clear();
    }
  }
}
