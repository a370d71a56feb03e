package io.paylake.shop;

import static io.paylake.shop.ProviderOutage.PROVIDERS;

import io.paylake.common.Outcome;
import io.paylake.common.Times;
import io.paylake.shop.Sale.Fate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a customer does after placing an order. Each step first decides what becomes of the order,
 * and then makes attempts to fit, so the outcome owes nothing to paylake's rules.
 */
final class Checkout {
  private static final int MOST_DECLINES = 8;
  private static final int FIRST_FAILED_ID = 2;
  private static final double PAYMENTS_AN_ORDER = 0.8;
  private static final double SWITCH_PROVIDER = 0.25;
  private static final double AT_THE_DEADLINE = 0.01;

  /** A code is here as many times as it is common. */
  private static final List<String> DECLINES =
      List.of(
          "insufficient_funds",
          "insufficient_funds",
          "insufficient_funds",
          "card_declined",
          "card_declined",
          "authentication_failed",
          "expired_card");

  private final Traffic traffic;
  private final @Nullable ProviderOutage outage;
  private final long time;
  private final long deadline;
  private final long cents;
  private final List<Attempt> attempts = new ArrayList<>(2);
  private Fate fate;
  private long[] payTimes;
  private @Nullable String provider;
  private boolean failedInTime;
  private long cancelledAt = Times.NONE;

  /** Starts from when the customer would pay if nothing went wrong. */
  Checkout(
      Traffic traffic,
      long time,
      long cents,
      Fate intended,
      long[] intendedTimes,
      Supplier<SplittableRandom> chance) {
    this.traffic = traffic;
    this.outage = ProviderOutage.in(traffic);
    this.time = time;
    this.deadline = time + traffic.window();
    this.cents = cents;
    this.fate = intended;
    this.payTimes = intendedTimes;
    if (traffic.hasFailures() || traffic.hasCancellations()) {
      SplittableRandom random = chance.get();
      provider = outage == null ? null : PROVIDERS.get(random.nextInt(PROVIDERS.size()));
      decline(random);
      if (fate == Fate.NEVER_PAID && random.nextDouble() < traffic.cancellations()) {
        long last = attempts.isEmpty() ? time : attempts.get(attempts.size() - 1).time();
        cancelledAt = upToDeadline(Math.min(last + 1, deadline), random);
      }
      meetOutage(random);
    }
    for (int part = 0; part < payTimes.length; part++) {
      long share = payTimes.length == 1 ? cents : part == 0 ? cents / 3 : cents - cents / 3;
      attempts.add(new Attempt(part, payTimes[part], share, provider, null));
    }
  }

  /** Adds the everyday failures, which all come before the first payment. */
  private void decline(SplittableRandom random) {
    int count = declineCount(random);
    if (count == 0 || (payTimes.length > 0 && payTimes[0] < time)) {
      return;
    }
    failedInTime = fate != Fate.PAID_LATER || random.nextBoolean();
    long[] times = new long[count];
    for (int index = 0; index < count; index++) {
      times[index] =
          fate == Fate.PAID_IN_TIME
              ? random.nextLong(time, payTimes[0] + 1)
              : failedInTime
                  ? upToDeadline(time, random)
                  : random.nextLong(deadline, payTimes[0]) + 1;
    }
    Arrays.sort(times);
    boolean oneId = random.nextBoolean() && areSecondsApart(times);
    for (int index = 0; index < count; index++) {
      String code = DECLINES.get(random.nextInt(DECLINES.size()));
      fail(oneId ? 0 : FIRST_FAILED_ID + index, times[index], code);
    }
  }

  /** One order in five is never paid, and those meet two fifths of the failures. */
  private int declineCount(SplittableRandom random) {
    double usual = PAYMENTS_AN_ORDER * traffic.failures() / (1 - traffic.failures());
    double mean = usual * (fate == Fate.NEVER_PAID ? 2 : 0.75);
    int count = 0;
    while (count < MOST_DECLINES && random.nextDouble() < mean / (1 + mean)) {
      count++;
    }
    return count;
  }

  /** Two failures of one id within a second could be one failure, with its time cut short. */
  private static boolean areSecondsApart(long[] times) {
    for (int index = 1; index < times.length; index++) {
      if (times[index] - times[index - 1] < Times.SECOND) {
        return false;
      }
    }
    return true;
  }

  /** A customer whose provider is down pays all at once through the next, or gives up. */
  private void meetOutage(SplittableRandom random) {
    for (long payTime : payTimes) {
      if (isDown(payTime)) {
        fail(FIRST_FAILED_ID + MOST_DECLINES, payTime, ProviderOutage.FAILURE);
        failedInTime |= fate == Fate.PAID_IN_TIME;
        long latest = fate == Fate.PAID_IN_TIME ? deadline : deadline + Traffic.MOST_OVERDUE;
        if (payTime < latest && random.nextDouble() < SWITCH_PROVIDER) {
          provider = PROVIDERS.get((PROVIDERS.indexOf(provider) + 1) % PROVIDERS.size());
          long retry = random.nextLong(payTime, Math.min(latest, payTime + Times.MINUTE)) + 1;
          payTimes = new long[] {retry};
        } else {
          fate = Fate.NEVER_PAID;
          payTimes = new long[0];
        }
        return;
      }
    }
  }

  private void fail(int id, long at, String code) {
    attempts.add(new Attempt(id, at, cents, provider, isDown(at) ? ProviderOutage.FAILURE : code));
  }

  private boolean isDown(long at) {
    return outage != null && outage.hits(provider, at);
  }

  private long upToDeadline(long from, SplittableRandom random) {
    boolean odd =
        traffic.profile() == Traffic.Profile.SHOP && random.nextDouble() < AT_THE_DEADLINE;
    return odd ? deadline : random.nextLong(from, deadline + 1);
  }

  Fate fate() {
    return fate;
  }

  /** Returns the outcome under {@code paid-when: any-payment}, where none is partly paid. */
  Outcome outcome() {
    if (fate == Fate.PAID_IN_TIME) {
      return Outcome.PAID;
    }
    if (cancelledAt != Times.NONE) {
      return Outcome.CANCELLED;
    }
    return failedInTime ? Outcome.PAYMENT_FAILED : Outcome.NOT_ATTEMPTED;
  }

  /** Returns the failures and then the payments, by time. */
  List<Attempt> attempts() {
    return attempts;
  }

  int paymentCount() {
    return payTimes.length;
  }

  long firstPayTime() {
    return payTimes[0];
  }

  /** Returns when the order was cancelled, or {@link Times#NONE}. */
  long cancelledAt() {
    return cancelledAt;
  }
}
