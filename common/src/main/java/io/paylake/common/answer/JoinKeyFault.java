package io.paylake.common.answer;

import io.paylake.common.Fact;
import io.paylake.common.Order;
import io.paylake.common.Payment;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Notices that the two inputs name orders differently, so that no payment can ever count. */
public final class JoinKeyFault {

  /** With fewer of each, that none matches may be chance. */
  private static final int ENOUGH = 3;

  private JoinKeyFault() {}

  /**
   * Describes the fault, if no payment names an order although some were made while the orders were
   * being placed.
   *
   * @param facts some orders and payments, among which every payment has its order if that exists
   */
  public static Optional<String> among(List<Fact> facts, Rules rules, String paymentKey) {
    List<Fact> orders = facts.stream().filter(Order.class::isInstance).toList();
    Set<String> ids = orders.stream().map(Fact::orderId).collect(Collectors.toSet());
    List<Fact> payments = facts.stream().filter(Payment.class::isInstance).toList();
    if (ids.size() < ENOUGH || payments.stream().anyMatch(each -> ids.contains(each.orderId()))) {
      return Optional.empty();
    }
    LongSummaryStatistics span = orders.stream().mapToLong(Fact::time).summaryStatistics();
    List<String> named =
        payments.stream()
            .filter(
                each ->
                    each.time() >= span.getMin()
                        && each.time() <= span.getMax() + rules.windowMillis())
            .map(Fact::orderId)
            .distinct()
            .toList();
    if (named.size() < ENOUGH) {
      return Optional.empty();
    }
    return Optional.of(
        ("No payment names an order, so none can count. Orders have ids such as \"%s\", and %s gives"
                + " ids such as \"%s\". Name fields that spell an order's id alike.")
            .formatted(orders.get(0).orderId(), paymentKey, named.get(0))
            .replaceAll("\\p{Cc}", " "));
  }
}
