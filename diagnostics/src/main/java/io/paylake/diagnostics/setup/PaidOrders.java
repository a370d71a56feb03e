package io.paylake.diagnostics.setup;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import io.paylake.common.answer.Precedence;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The sampled payments of all blocks by their order, and the orders of which they can tell. */
final class PaidOrders {
  private final Rules rules;
  private final Map<String, List<Payment>> byOrder = new HashMap<>();
  private long from = Long.MIN_VALUE;
  private long until = Long.MAX_VALUE;
  private boolean partial;

  PaidOrders(Rules rules) {
    this.rules = rules;
  }

  /** Returns the version that stands of each payment. */
  static List<Payment> distinct(List<Fact> payments, Rules rules) {
    Map<List<?>, Fact> standing = new LinkedHashMap<>();
    for (Fact each : payments) {
      String id = each.secondaryId();
      standing.merge(
          id == null
              ? List.of(each.orderId(), each.time(), each.amount())
              : List.of(each.orderId(), id),
          each,
          BinaryOperator.minBy(new Precedence(rules)));
    }
    return standing.values().stream().map(Payment.class::cast).toList();
  }

  /**
   * Adds a block's sample. If that is only a part, it reads up to so many rows, as they may be in
   * another order than the orders.
   */
  void add(Config config, BlockConfig block, DecodedSample sample, int mostRows) {
    List<Fact> facts = sample.isPartial() ? new ArrayList<>() : sample.facts();
    boolean whole =
        !sample.isPartial()
            || BlockReadings.forEach(
                config,
                block,
                mostRows,
                reading ->
                    Optional.ofNullable(reading.fact())
                        .filter(fact -> !fact.failed())
                        .ifPresent(facts::add));
    distinct(facts, rules)
        .forEach(
            payment ->
                byOrder.computeIfAbsent(payment.orderId(), id -> new ArrayList<>()).add(payment));
    LongSummaryStatistics span = facts.stream().mapToLong(Fact::time).summaryStatistics();
    partial |= !whole;
    from = whole ? from : Math.max(from, span.getMin());
    until = Math.min(until, whole ? System.currentTimeMillis() : span.getMax());
  }

  /** Returns whether the payments span an order's whole window. */
  boolean covers(Fact order) {
    return order.time() >= from && order.time() + rules.windowMillis() <= until;
  }

  /** Returns whether payments were left unread, which may be of covered orders too. */
  boolean isPartial() {
    return partial;
  }

  boolean isPaid(Fact order) {
    return byOrder.containsKey(order.orderId());
  }

  boolean isPaidInTime(Order order) {
    return rules.judge(order, byOrder.getOrDefault(order.orderId(), List.of())).paidInTime();
  }
}
