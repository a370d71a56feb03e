package io.paylake.shop;

import io.paylake.common.Input;
import io.paylake.common.Times;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What to generate. Equal settings give equal records.
 *
 * @param rate orders in a second of event time, on average
 * @param window the time to pay, and {@code skew} how much earlier a payment may be stamped
 * @param disorder the share of orders that arrive up to {@link #MOST_DISORDER} after their time
 * @param late the share of records that arrive after the join has closed their time
 * @param duplicates the share of records that are sent twice
 * @param dirty the share of records that are followed by a damaged copy
 * @param hotUser the share of orders that one user places
 * @param failures the share of attempts that fail, apart from a {@link ProviderOutage}
 * @param cancellations the share of customers who, having no mind to pay, cancel by the deadline
 */
public record Traffic(
    Profile profile,
    long seed,
    long orders,
    double rate,
    long start,
    long window,
    long skew,
    double disorder,
    double late,
    double duplicates,
    double dirty,
    double hotUser,
    boolean uuidIds,
    double failures,
    double cancellations) {
  public static final long MOST_DISORDER = 4_000;
  public static final double USUAL_FAILURES = 0.12;
  public static final double MOST_FAILURES = 0.5;
  public static final double USUAL_CANCELLATIONS = 0.25;

  /** How long after the deadline a payment that misses it may be made. */
  static final long MOST_OVERDUE = 5 * Times.MINUTE;

  static final long MOST_EARLY = 2_000;
  static final long MOST_REPEAT_DELAY = 20_000;
  static final long LATE_SPREAD = 45 * Times.MINUTE;

  /** The character of the traffic. */
  public enum Profile {
    /** Busy and quiet spells, regular customers, unequal regions, split payments, a currency. */
    SHOP,
    /** The benchmarks' workload: an even rate, 500,000 users; 70% paid in time, 10% later. */
    PLAIN
  }

  public static Builder shop() {
    return new Builder(Profile.SHOP).rate(10);
  }

  public static Builder plain() {
    return new Builder(Profile.PLAIN).rate(1000);
  }

  public boolean hasFailures() {
    return failures > 0;
  }

  public boolean hasCancellations() {
    return cancellations > 0;
  }

  /** Returns whether an input's records have a status, which a configuration must then read. */
  public boolean hasStatus(Input input) {
    return switch (input) {
      case ORDERS -> hasCancellations();
      case PAYMENTS -> hasFailures();
    };
  }

  boolean hasProviders() {
    return profile == Profile.SHOP && hasFailures();
  }

  /** Returns the event time over which orders are placed. */
  public long durationMillis() {
    return (long) Math.ceil(orders * 1000 / rate);
  }

  /** Returns the least delay of a late record. It clears the default allowed lateness. */
  long leastLateDelay() {
    return window + skew + 2 * Times.MINUTE;
  }

  /** Returns a time by which every record has arrived. */
  public long end() {
    long lateness = late > 0 ? leastLateDelay() + LATE_SPREAD : 0;
    return start + durationMillis() + window + MOST_OVERDUE + lateness + Times.MINUTE;
  }

  /** Returns the truth about one order, counted from 0. */
  public Sale sale(long index) {
    return new Sale(this, index);
  }

  public Stream<Sale> sales() {
    return LongStream.range(0, orders).mapToObj(this::sale);
  }

  /** Settings with defaults: clean, slightly disordered traffic that ends before now. */
  public static final class Builder {
    private final Profile profile;
    private long seed = 1;
    private long orders = 10_000;
    private double rate;
    private long start = Times.NONE;
    private long window = 10 * Times.MINUTE;
    private long skew = Times.MINUTE;
    private double disorder = 0.3;
    private double late;
    private double duplicates;
    private double dirty;
    private double hotUser;
    private boolean uuidIds;
    private double failures;
    private double cancellations;

    private Builder(Profile profile) {
      this.profile = profile;
    }

    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    public Builder orders(long orders) {
      this.orders = orders;
      return this;
    }

    public Builder rate(double ordersPerSecond) {
      this.rate = ordersPerSecond;
      return this;
    }

    public Builder start(long start) {
      this.start = start;
      return this;
    }

    public Builder window(long windowMillis, long skewMillis) {
      this.window = windowMillis;
      this.skew = skewMillis;
      return this;
    }

    public Builder disorder(double share) {
      this.disorder = share;
      return this;
    }

    public Builder late(double share) {
      this.late = share;
      return this;
    }

    public Builder duplicates(double share) {
      this.duplicates = share;
      return this;
    }

    public Builder dirty(double share) {
      this.dirty = share;
      return this;
    }

    public Builder hotUser(double share) {
      this.hotUser = share;
      return this;
    }

    public Builder uuidIds(boolean uuidIds) {
      this.uuidIds = uuidIds;
      return this;
    }

    public Builder failures(double share) {
      this.failures = share;
      return this;
    }

    public Builder cancellations(double share) {
      this.cancellations = share;
      return this;
    }

    /**
     * Adds the usual failures and cancellations, which need the settings of {@link SampleConfig}.
     */
    public Builder withSetbacks() {
      return failures(USUAL_FAILURES).cancellations(USUAL_CANCELLATIONS);
    }

    /** Without a start, takes the last full hour from which everything arrives before now. */
    public Traffic build() {
      return from(
          start != Times.NONE ? start : Times.hourOf(System.currentTimeMillis() - from(0).end()));
    }

    private Traffic from(long time) {
      return new Traffic(
          profile,
          seed,
          orders,
          rate,
          time,
          window,
          skew,
          disorder,
          late,
          duplicates,
          dirty,
          hotUser,
          uuidIds,
          failures,
          cancellations);
    }
  }
}
