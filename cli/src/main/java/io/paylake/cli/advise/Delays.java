package io.paylake.cli.advise;

import io.paylake.common.Input;
import io.paylake.common.answer.Rules;
import java.util.Map;
import java.util.Objects;

/**
 * The timing of some traffic, and the late shares that follow from it.
 *
 * <p>The prediction is for a stream that keeps up, whose watermark trails each partition's newest
 * record by the bound. In a replay, or beside a slower partition, it trails further and less is
 * late.
 */
public final class Delays {
  private final Map<Input, Distribution> arrival =
      Map.of(Input.ORDERS, new Distribution(), Input.PAYMENTS, new Distribution());
  private final Map<Input, Distribution> disorder =
      Map.of(Input.ORDERS, new Distribution(), Input.PAYMENTS, new Distribution());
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
  Distribution arrival(Input input) {
    return Objects.requireNonNull(arrival.get(input));
  }

  /** Returns each record's distance behind the newest one before it in its partition. */
  Distribution disorder(Input input) {
    return Objects.requireNonNull(disorder.get(input));
  }

  /** Returns the times to pay, of those among the {@link #addPayments payments} that count. */
  Distribution timeToPay() {
    return timeToPay;
  }

  void addPayments(long count) {
    payments += count;
  }

  public boolean isEmpty() {
    return disorder.values().stream().allMatch(each -> each.total() == 0);
  }

  /** Returns the share of an input that is late when the watermark trails by a bound. */
  public double lateShare(Input input, Rules rules, long boundMillis) {
    long wait = rules.windowMillis() + rules.latenessMillis();
    double lateOrders = disorder(Input.ORDERS).shareAbove(boundMillis + wait);
    if (input == Input.ORDERS) {
      return lateOrders;
    }
    double counting = payments == 0 ? 1 : Math.min(1, (double) timeToPay.total() / payments);
    return disorder(input)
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
