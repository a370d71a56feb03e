package io.paylake.bench.live;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.shop.Sale;
import io.paylake.shop.Traffic;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the feed said about a span of time, checked against the traffic's truth. */
record Measured(Traffic traffic, Listener heard, long from, long until) {
  /** Returns, in rising order, the time from deadline to alert for the deadlines in the span. */
  long[] alertDelays() {
    Map<String, Listener.Alert> alerts = new HashMap<>(heard.alerts);
    alerts.values().removeIf(alert -> alert.deadline() < from || alert.deadline() >= until);
    Set<String> expected =
        unpaid(from - traffic.window(), until - traffic.window())
            .map(Order::orderId)
            .collect(toSet());
    if (expected.isEmpty() || !alerts.keySet().equals(expected)) {
      throw new PaylakeException(
          "The %,d alerts are not those of the %,d unpaid orders."
              .formatted(alerts.size(), expected.size()));
    }
    return alerts.values().stream()
        .mapToLong(alert -> alert.receivedAt() - alert.deadline())
        .sorted()
        .toArray();
  }

  /** Returns the longest time from the end of a minute in the span to the last of its users. */
  long usersDelay(int threshold) {
    long longest = 0;
    for (long minute = Times.minuteOf(from);
        minute + Times.MINUTE <= until;
        minute += Times.MINUTE) {
      Map<String, Long> listedAt = heard.listedAt.getOrDefault(minute, Map.of());
      Map<String, Long> unpaid =
          unpaid(minute, minute + Times.MINUTE)
              .collect(groupingBy(order -> String.valueOf(order.userId()), counting()));
      unpaid.values().removeIf(count -> count < threshold);
      if (listedAt.isEmpty() || !listedAt.keySet().containsAll(unpaid.keySet())) {
        throw new PaylakeException(
            "%s has %,d users listed, which must include the %,d that never pay, and at least one."
                .formatted(Times.format(minute), listedAt.size(), unpaid.size()));
      }
      longest = Math.max(longest, Collections.max(listedAt.values()) - minute - Times.MINUTE);
    }
    return longest;
  }

  private Stream<Order> unpaid(long placedFrom, long placedUntil) {
    return traffic
        .sales()
        .filter(sale -> sale.fate() != Sale.Fate.PAID_IN_TIME)
        .map(Sale::order)
        .dropWhile(order -> order.time() < placedFrom)
        .takeWhile(order -> order.time() < placedUntil);
  }
}
