package io.paylake.diagnostics.advise;

import io.paylake.common.Input;
import io.paylake.common.PerInput;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.BlockConfig;
import java.util.HashMap;
import java.util.Map;

/**
 * The timing of some traffic, and the late shares that follow from it.
 *
 * <p>The prediction is for a stream that keeps up, whose watermark trails each partition's newest
 * record by the bound. In a replay, or beside a slower partition, it trails further and less is
 * late.
 */
final class Delays {
  private final Map<String, Distribution> arrivalByBlock = new HashMap<>();
  private final Map<String, Distribution> disorderByBlock = new HashMap<>();
  private final PerInput<Distribution> disorder = PerInput.of(input -> new Distribution());
  private final Distribution timeToPay = new Distribution();
  private final String origin;
  private long payments;

  Delays(String origin) {
    this.origin = origin;
  }

  /** Says where the figures are from. */
  String origin() {
    return origin;
  }

  /** Returns source time minus event time. Files have none. */
  Distribution arrival(BlockConfig block) {
    return arrivalByBlock.computeIfAbsent(block.id(), id -> new Distribution());
  }

  void addArrival(BlockConfig block, long millis, long records) {
    arrival(block).add(millis, records);
  }

  void addDisorder(BlockConfig block, long millis, long records) {
    disorder(block).add(millis, records);
    disorder(block.input()).add(millis, records);
  }

  Distribution disorder(BlockConfig block) {
    return disorderByBlock.computeIfAbsent(block.id(), id -> new Distribution());
  }

  /** Returns each record's distance behind the newest one before it in its partition. */
  Distribution disorder(Input input) {
    return disorder.get(input);
  }

  /** Returns the times to pay, of those among the {@link #addPayments payments} that count. */
  Distribution timeToPay() {
    return timeToPay;
  }

  void addPayments(long count) {
    payments += count;
  }

  boolean isEmpty() {
    return disorder.values().stream().allMatch(each -> each.total() == 0);
  }

  /** Returns the share of an input that is late when the watermark trails by a bound. */
  double lateShare(Input input, Rules rules, long boundMillis) {
    long wait = rules.windowMillis() + rules.latenessMillis();
    double lateOrders = disorder(Input.ORDERS).shareAbove(boundMillis + wait);
    return switch (input) {
      case ORDERS -> lateOrders;
      case PAYMENTS -> latePayments(rules, boundMillis, lateOrders);
    };
  }

  private double latePayments(Rules rules, long boundMillis, double lateOrders) {
    long wait = rules.windowMillis() + rules.latenessMillis();
    double counting = payments == 0 ? 1 : Math.min(1, (double) timeToPay.total() / payments);
    return disorder(Input.PAYMENTS)
        .mean(
            distance -> {
              long behind = distance - boundMillis;
              if (behind <= rules.latenessMillis() || behind > wait + rules.skewMillis()) {
                return behind <= rules.latenessMillis() ? 0 : 1;
              }
              // In between, a payment is on time only if it counts for an order that is still open.
              return 1 - counting * (1 - lateOrders) * (1 - timeToPay.shareAbove(wait - behind));
            });
  }
}
