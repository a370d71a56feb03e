package io.paylake.common;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * Seeded records that crowd around every boundary: times lie on a coarse grid, give or take a
 * millisecond, and come with copies, conflicts, part payments, other currencies and orphans.
 */
public final class RandomShop {
  private static final long GRID = 30_000;

  private RandomShop() {}

  /** A record and the event time at which it reaches the pipeline. */
  public record Arriving(Fact fact, long at) {}

  /**
   * Returns the records of some orders placed from 10:00 to 13:00, in the order of arrival.
   *
   * @param maxDelay how late a fifth of the records may come
   * @param conflictSpread how far from its original a conflict's time may be
   */
  public static List<Arriving> records(
      Random random, int orders, long maxDelay, long conflictSpread) {
    return records(random, orders, maxDelay, conflictSpread, false);
  }

  /** Returns the same kind of records, and failed attempts among them. */
  public static List<Arriving> withFailures(
      Random random, int orders, long maxDelay, long conflictSpread) {
    return records(random, orders, maxDelay, conflictSpread, true);
  }

  private static List<Arriving> records(
      Random random, int orders, long maxDelay, long conflictSpread, boolean withFailures) {
    List<Fact> facts = new ArrayList<>();
    for (int index = 0; index < orders; index++) {
      String id = "o" + index;
      long time = Facts.at("10:00") + near(random, 3 * Times.HOUR);
      String user = "u" + random.nextInt(8);
      if (random.nextInt(20) > 0) {
        facts.add(new Order(id, user, amount(random), "EUR", Dimensions.NONE, time, Version.EVENT));
      }
      if (random.nextInt(10) == 0) {
        long other = time + near(random, conflictSpread);
        facts.add(
            new Order(id, user, amount(random), "EUR", Dimensions.NONE, other, Version.EVENT));
      }
      // These use the payments' ids, so one id may fail several times and then succeed.
      for (int left = withFailures ? random.nextInt(3) : 0; left > 0; left--) {
        long failedAt =
            time - 2 * Times.MINUTE + near(random, 14 * Times.MINUTE) / GRID * GRID + left * 2_001;
        facts.add(
            payment(random, id, random.nextInt(4) == 0 ? null : "p1", failedAt)
                .asFailed(random.nextBoolean() ? "declined" : null));
      }
      for (int left = random.nextInt(3); left > 0; left--) {
        long paid = time - 2 * Times.MINUTE + near(random, 14 * Times.MINUTE);
        facts.add(payment(random, id, "p" + left, paid));
        if (random.nextInt(10) == 0) {
          facts.add(payment(random, id, "p" + left, paid + near(random, conflictSpread)));
        }
      }
    }
    List<Arriving> arriving = new ArrayList<>();
    for (Fact fact : facts) {
      for (int copies = random.nextInt(8) == 0 ? 2 : 1; copies > 0; copies--) {
        long delay = random.nextInt(5) == 0 ? random.nextLong(maxDelay + 1) : 0;
        arriving.add(new Arriving(fact, fact.time() + delay));
      }
    }
    arriving.sort(Comparator.comparingLong(Arriving::at));
    return arriving;
  }

  private static Payment payment(Random random, String order, String id, long time) {
    long amount = amount(random);
    String currency = amount == Facts.money(9) ? "USD" : "EUR";
    return new Payment(order, id, amount, currency, Dimensions.NONE, time, Version.EVENT);
  }

  private static long amount(Random random) {
    return Facts.money(1 + random.nextInt(9));
  }

  private static long near(Random random, long most) {
    return most == 0 ? 0 : random.nextLong(most / GRID + 1) * GRID + random.nextInt(2);
  }
}
