package io.paylake.diagnostics.setup;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.text.StringSubstitutor;

/**
 * Eight orders and what became of them, written through templates. Four are paid in time, of which
 * one at the second try and one is refunded later. One more is paid late, one fails, and two are
 * never tried.
 */
final class SmallShop {
  static final String ORDERS = "order_id,user_id,amount,currency,order_time\n";
  static final String ORDER = "<order>,u<order>,<amount>,EUR,<time>";

  /** The last lines of a check that found the right answer. */
  static final List<String> RIGHT =
      List.of(
          "5 of 5 sampled payments name an order",
          "typically 1.00 times",
          "4 of 8 sampled orders are paid in time");

  private static final long START = Instant.parse("2026-03-18T09:00:00Z").getEpochSecond();

  /** What happened to an attempt, so many seconds after its order. */
  private record Step(int order, int attempt, String what, int seconds) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(1, 1, "ok", 60),
          new Step(2, 2, "failed", 50),
          new Step(2, 3, "ok", 200),
          new Step(3, 4, "ok", 900),
          new Step(5, 5, "failed", 70),
          new Step(6, 6, "ok", 90),
          new Step(8, 7, "ok", 130),
          new Step(6, 6, "refund", 20_000));

  private final Path folder;

  SmallShop(Path folder) {
    this.folder = folder;
  }

  Path orders() throws IOException {
    return orders("orders.csv", ORDERS, ORDER);
  }

  Path orders(String name, String head, String template) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        IntStream.rangeClosed(1, 8)
            .mapToObj(order -> fill(template, new Step(order, 0, "", 0), 0) + "\n")
            .collect(Collectors.joining("", head, "")));
  }

  /**
   * Takes a template for each of a success, a failure and a refund. An empty one writes nothing.
   */
  Path payments(String name, String head, String ok, String failed, String refund)
      throws IOException {
    Map<String, String> templates = Map.of("ok", ok, "failed", failed, "refund", refund);
    return Files.writeString(
        folder.resolve(name),
        STEPS.stream()
            .filter(step -> !templates.get(step.what()).isEmpty())
            .map(step -> fill(templates.get(step.what()), step, STEPS.indexOf(step)) + "\n")
            .collect(Collectors.joining("", head, "")));
  }

  private static String fill(String template, Step step, int row) {
    long placed = START + 1000L * step.order();
    Instant time = Instant.ofEpochSecond(placed + step.seconds());
    int cents = 1000 * step.order() + 99;
    Map<String, Object> values =
        Map.of(
            "order",
            1000 + step.order(),
            "n",
            step.order(),
            "attempt",
            step.attempt(),
            "row",
            row,
            "cents",
            cents,
            "amount",
            BigDecimal.valueOf(cents, 2),
            "time",
            time,
            "created",
            Instant.ofEpochSecond(placed + 20),
            "date",
            time.toString().substring(0, 10),
            "clock",
            time.toString().substring(11, 19));
    return new StringSubstitutor(values, "<", ">").replace(template.replace('\'', '"'));
  }
}
