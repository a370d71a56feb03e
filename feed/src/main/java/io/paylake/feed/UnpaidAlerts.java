package io.paylake.feed;

import io.paylake.common.Order;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.feed.publish.FeedPublisher;
import io.paylake.feed.publish.FeedPublisher.AlertStatus;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;

/** Sends alerts, and remembers them until their orders close, so that they can be revised. */
final class UnpaidAlerts {
  private final FeedPublisher publisher;
  private final Object2LongOpenHashMap<String> orderTimes = new Object2LongOpenHashMap<>();
  private long suspectUntil = Times.NONE;

  UnpaidAlerts(FeedPublisher publisher) {
    this.publisher = publisher;
  }

  /** Sends no alert for the rest of the hour in which suspect orders end. */
  void suspect(long until) {
    if (until != Times.NONE) {
      suspectUntil = Math.max(suspectUntil, Times.hourOf(until - 1) + Times.HOUR);
    }
  }

  void overdue(Verdict verdict) {
    Order order = verdict.order();
    if (verdict.paidInTime()) {
      if (orderTimes.containsKey(order.orderId())) {
        orderTimes.removeLong(order.orderId());
        publisher.alert(verdict, AlertStatus.PAID);
      }
    } else if (order.time() >= suspectUntil
        && orderTimes.put(order.orderId(), order.time()) != order.time()) {
      publisher.alert(verdict, AlertStatus.UNPAID);
    }
  }

  /** Takes an alert that some destination may have. It is sent again if it is still due. */
  void recalled(String orderId, long now) {
    orderTimes.putIfAbsent(orderId, now);
  }

  void closed(long lastOrderTime) {
    orderTimes.values().removeIf((long time) -> time <= lastOrderTime);
  }

  void write(ByteWriter out) {
    out.writeOptional(suspectUntil);
    out.writeAll(
        orderTimes.object2LongEntrySet(),
        (alert, to) -> {
          to.writeText(alert.getKey());
          to.writeSigned(alert.getLongValue());
        });
  }

  void read(ByteReader in) {
    suspectUntil = in.readOptional();
    for (int left = in.readSize(); left > 0; left--) {
      orderTimes.put(in.readText(), in.readSigned());
    }
  }
}
