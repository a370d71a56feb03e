package io.paylake.common;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Short ways to write times and records in tests. */
public final class Facts {
  public static final LocalDate DAY = LocalDate.of(2026, 3, 2);

  private Facts() {}

  /** Returns a time of day, such as "10:10:00.001", on {@link #DAY} in UTC. */
  public static long at(String time) {
    return DAY.atTime(LocalTime.parse(time)).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  public static long money(long wholeUnits) {
    return wholeUnits * 10_000;
  }

  public static Order order(String id, long time) {
    return order(id, time, 100);
  }

  public static Order order(String id, long time, long wholeUnits) {
    return new Order(
        id, "user-" + id, money(wholeUnits), "EUR", Dimensions.NONE, time, Version.EVENT);
  }

  public static Payment payment(String orderId, long time) {
    return payment(orderId, "pay-" + orderId, time, 100);
  }

  public static Payment payment(String orderId, String id, long time, long wholeUnits) {
    return new Payment(orderId, id, money(wholeUnits), "EUR", Dimensions.NONE, time, Version.EVENT);
  }
}
