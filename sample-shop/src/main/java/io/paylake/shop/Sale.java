package io.paylake.shop;

import io.paylake.common.Dimensions;
import io.paylake.common.Money;
import io.paylake.common.Order;
import io.paylake.common.Outcome;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.shop.Traffic.Profile;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One order, its attempts to pay and their outcome, as a function of the settings and the order's
 * index. Order times never decrease with the index.
 */
public final class Sale {
  private static final List<String> REGIONS = List.of("north", "south", "east", "west", "central");
  private static final double[] SHOP_PAID_IN_TIME = {0.78, 0.73, 0.70, 0.66, 0.58};
  private static final String PAYMENT_LETTERS = "pqabcdefghi";
  private static final int USERS = 500_000;
  private static final long UNITS_PER_CENT = 100;

  /** How an order ends. */
  public enum Fate {
    PAID_IN_TIME,
    PAID_LATER,
    NEVER_PAID
  }

  private final Traffic traffic;
  private final long index;
  private final long time;
  private final int user;
  private final int region;
  private final long cents;
  private final Checkout checkout;

  Sale(Traffic traffic, long index) {
    this.traffic = traffic;
    this.index = index;
    SplittableRandom random = random(0);
    boolean shop = traffic.profile() == Profile.SHOP;
    time = traffic.start() + (shop ? shopOffset(random) : (long) (index * 1000 / traffic.rate()));
    boolean hot = random.nextDouble() < traffic.hotUser();
    user = hot ? 0 : (int) (USERS * (shop ? cube(random.nextDouble()) : random.nextDouble()));
    double place = random.nextDouble();
    region = (int) (REGIONS.size() * (shop ? place * (0.4 + 0.6 * place) : place));
    cents =
        shop ? 499 + 100 * (long) (250 * cube(random.nextDouble())) : random.nextInt(100, 50_000);
    double luck = random.nextDouble() - (shop ? SHOP_PAID_IN_TIME[region] : 0.7);
    Fate fate = luck < 0 ? Fate.PAID_IN_TIME : luck < 0.1 ? Fate.PAID_LATER : Fate.NEVER_PAID;
    long deadline = time + traffic.window();
    long[] payTimes =
        switch (fate) {
          case PAID_IN_TIME -> payTimesInWindow(random, shop);
          case PAID_LATER -> new long[] {deadline + 1 + random.nextLong(Traffic.MOST_OVERDUE)};
          case NEVER_PAID -> new long[0];
        };
    checkout = new Checkout(traffic, time, cents, fate, payTimes, () -> random(3));
  }

  /** Returns a generator of this sale's own. Each purpose gets other numbers. */
  SplittableRandom random(int purpose) {
    long base = new SplittableRandom(traffic.seed()).nextLong();
    return new SplittableRandom(new SplittableRandom(base + index * 4 + purpose).nextLong());
  }

  /** Bends even spacing into whole waves of at most a day, so that the duration is kept. */
  private long shopOffset(SplittableRandom random) {
    double duration = (double) traffic.durationMillis();
    double radian = duration / Math.ceil(duration / Times.DAY) / (2 * Math.PI);
    double even = (index + random.nextDouble()) * 1000 / traffic.rate();
    return (long) (even + 0.4 * radian * StrictMath.sin(even / radian));
  }

  private long[] payTimesInWindow(SplittableRandom random, boolean shop) {
    long deadline = time + traffic.window();
    long usual = time + (long) (traffic.window() * cube(random.nextDouble()));
    double oddity = shop ? random.nextDouble() : 1;
    if (oddity < 0.002) {
      return new long[] {deadline};
    }
    if (oddity < 0.01) {
      return new long[] {time - random.nextLong(Math.min(traffic.skew(), Traffic.MOST_EARLY) + 1)};
    }
    if (oddity < 0.04) {
      return new long[] {usual, random.nextLong(usual, deadline) + 1};
    }
    return new long[] {usual};
  }

  private static double cube(double value) {
    return value * value * value;
  }

  public Fate fate() {
    return checkout.fate();
  }

  public Outcome outcome() {
    return checkout.outcome();
  }

  /** Returns the order as it stood at its deadline. */
  public Order order() {
    var placed =
        new Order(
            orderId(),
            userId(),
            cents * UNITS_PER_CENT,
            currency(),
            Dimensions.of(region()),
            time,
            Version.EVENT);
    return outcome() == Outcome.CANCELLED ? placed.asCancelled() : placed;
  }

  /** Returns the payments by time. Together they pay the order's amount. */
  public List<Payment> payments() {
    return attempts().stream().filter(attempt -> !attempt.failed()).toList();
  }

  /** Returns the failed attempts and the payments, by time. */
  public List<Payment> attempts() {
    return checkout.attempts().stream().map(this::payment).toList();
  }

  private Payment payment(Attempt attempt) {
    var payment =
        new Payment(
            orderId(),
            paymentId(attempt.id()),
            attempt.cents() * UNITS_PER_CENT,
            currency(),
            Dimensions.of(attempt.provider()),
            attempt.time(),
            Version.EVENT);
    return attempt.failed() ? payment.asFailed(attempt.failure()) : payment;
  }

  /** Returns the order's row under {@code paid-when: any-payment}, with region as its dimension. */
  public Verdict verdict() {
    Order order = order();
    return fate() == Fate.PAID_IN_TIME
        ? new Verdict(
            order,
            outcome(),
            paymentId(0),
            checkout.firstPayTime(),
            Money.toDecimal(order.amount()),
            false,
            null)
        : new Verdict(order, outcome(), null, Times.NONE, Money.ZERO, false, null);
  }

  String orderId() {
    return id('o', 0);
  }

  String paymentId(int number) {
    return id(PAYMENT_LETTERS.charAt(number), 1 + number);
  }

  private String id(char letter, int position) {
    if (traffic.uuidIds()) {
      SplittableRandom random = random(2);
      for (int skipped = 0; skipped < 2 * position; skipped++) {
        random.nextLong();
      }
      long versionFour = (random.nextLong() & ~0xF000L) | 0x4000L;
      return new UUID(versionFour, (random.nextLong() >>> 2) | Long.MIN_VALUE).toString();
    }
    String digits = Long.toString(index);
    String number = "00000000".substring(Math.min(8, digits.length())) + digits;
    if (traffic.profile() == Profile.PLAIN) {
      return letter + number;
    }
    // Traffic with another seed or start can be added to the same topics without a clash of ids.
    int batch =
        new SplittableRandom(traffic.seed() * 31 + traffic.start()).nextInt(1 << 20, 1 << 24);
    return letter + Integer.toHexString(batch).toUpperCase(Locale.ROOT) + '-' + number;
  }

  String userId() {
    return "u" + user;
  }

  String region() {
    return REGIONS.get(region);
  }

  @Nullable String currency() {
    return traffic.profile() == Profile.SHOP ? "USD" : null;
  }

  long time() {
    return time;
  }

  long cents() {
    return cents;
  }

  Checkout checkout() {
    return checkout;
  }

  Traffic traffic() {
    return traffic;
  }
}
