package io.paylake.it.dashboard;

import static io.paylake.common.Times.HOUR;
import static io.paylake.common.Times.MINUTE;

import io.paylake.common.Input;
import io.paylake.it.Pipeline;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Nineteen days of a shop whose zone is half an hour off, and whose clocks go back on 5 April. Its
 * smallest region pays worst, and on 6 April the provider indigo fails.
 */
final class AdelaideShop {
  static final String WORST_REGION = "the far outback, beyond the last post office and its dog";
  static final String FORMULA_USER = "=1+1";

  private static final ZoneId ZONE = ZoneId.of("Australia/Adelaide");
  private static final int ORDERS = 19_000;
  private static final List<String> PROVIDERS = List.of("amber", "indigo", "O'Pay");
  private static final String ORDER =
      """
      {"order_id":"o%s","user_id":"%s","amount":%s,"currency":"%s","region":"%s","order_time":%s}""";
  private static final String ATTEMPT =
      """
      {"order_id":"o%s","payment_id":"p%s","amount":%s,"provider":"%s","status":"%s","failure":"%s","pay_time":%s}""";

  private final Random random = new Random(5);
  private final List<String> orders = new ArrayList<>();
  private final List<String> attempts = new ArrayList<>();

  private AdelaideShop() {}

  static Pipeline loadedIn(Path folder) {
    var shop = new AdelaideShop();
    long from = startOf("2026-03-20");
    for (int order = 0; order < ORDERS; order++) {
      shop.sell(order, shop.random.nextLong(from, startOf("2026-04-08")));
    }
    Pipeline pipeline =
        Pipeline.onFiles(folder)
            .set("time-zone", ZONE.getId())
            .set("orders.dimensions", "[region]")
            .set("payments.dimensions", "[provider]")
            .set("payments.fields", "{failure: failure}")
            .set("payments.failed-when", "{status: [FAILED]}")
            .sendText(Input.ORDERS, 0, shop.orders.toArray(String[]::new))
            .sendText(Input.PAYMENTS, 0, shop.attempts.toArray(String[]::new));
    pipeline.ok("load");
    return pipeline;
  }

  private static long startOf(String day) {
    return LocalDate.parse(day).atStartOfDay(ZONE).toInstant().toEpochMilli();
  }

  private void sell(int order, long time) {
    double amount = random.nextInt(100, 20_000) / 100.0;
    boolean isRemote = random.nextInt(40) == 0;
    orders.add(
        ORDER.formatted(
            order,
            random.nextInt(50) == 0 ? FORMULA_USER : "u" + random.nextInt(900),
            amount,
            random.nextInt(4) == 0 ? "NZD" : "AUD",
            isRemote ? WORST_REGION : "r" + random.nextInt(11),
            time));
    long tried = time + random.nextLong(random.nextInt(8) == 0 ? 5 * HOUR : 6 * MINUTE);
    boolean tries = random.nextInt(10) < (isRemote ? 3 : 9);
    while (tries) {
      tries = !attempt(order, amount, tried) && random.nextBoolean();
      tried += random.nextLong(1, 3 * MINUTE);
    }
  }

  /** Returns whether it succeeded. */
  private boolean attempt(int order, double amount, long time) {
    String provider = PROVIDERS.get(random.nextInt(PROVIDERS.size()));
    boolean isDown =
        provider.equals("indigo") && time >= startOf("2026-04-06") && time < startOf("2026-04-07");
    boolean fails = random.nextInt(10) < (isDown ? 8 : 1);
    String code = isDown ? "timeout" : random.nextInt(3) == 0 ? "expired" : "declined";
    attempts.add(
        ATTEMPT.formatted(
            order,
            attempts.size(),
            amount,
            provider,
            fails ? "FAILED" : "OK",
            fails ? code : "",
            time));
    return !fails;
  }
}
